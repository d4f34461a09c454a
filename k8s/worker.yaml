apiVersion: apps/v1
kind: Deployment
metadata: {name: worker}
spec:
  selector: {matchLabels: {app: worker}}
  template:
    metadata:
      labels: {app: worker}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: worker}}
      containers:
        - name: main
          image: factwalk-gateway
          command: [factwalk, worker]
          ports: [{name: http, containerPort: 8004}]
          envFrom:
            - configMapRef: {name: stages}
          env:
            - {name: PGPASSWORD, valueFrom: {secretKeyRef: {name: factwalk, key: postgres-password}}}
            - {name: FACTWALK_DB, value: "postgresql://factwalk@postgres/factwalk"}
            - {name: FACTWALK_WORKERS, value: "4"}
          resources:
            requests: {cpu: 250m, memory: 750Mi}
            limits: {memory: 4Gi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: worker}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: worker}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: worker}
spec:
  selector: {matchLabels: {app: worker}}
  maxUnavailable: 1
