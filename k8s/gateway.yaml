apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway}
spec:
  selector: {matchLabels: {app: gateway}}
  template:
    metadata:
      labels: {app: gateway}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: gateway}}
      containers:
        - name: main
          image: factwalk-gateway
          command: [factwalk, serve, --no-run-jobs]
          ports: [{name: http, containerPort: 8000}]
          envFrom:
            - configMapRef: {name: stages}
          env:
            - {name: FACTWALK_API_KEY, valueFrom: {secretKeyRef: {name: factwalk, key: api-key}}}
            - {name: FACTWALK_READ_KEY, valueFrom: {secretKeyRef: {name: factwalk, key: read-key, optional: true}}}
            - {name: PGPASSWORD, valueFrom: {secretKeyRef: {name: factwalk, key: postgres-password}}}
            - {name: FACTWALK_DB, value: "postgresql://factwalk@postgres/factwalk"}
            - {name: FACTWALK_WORKERS, value: "4"}
          resources:
            requests: {cpu: 500m, memory: 750Mi, ephemeral-storage: 17Gi}
            limits: {memory: 4Gi}
---
apiVersion: v1
kind: Service
metadata: {name: gateway}
spec:
  selector: {app: gateway}
  ports: [{name: http, port: 8000}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: gateway}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: gateway}
spec:
  selector: {matchLabels: {app: gateway}}
  maxUnavailable: 1
