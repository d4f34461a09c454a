apiVersion: apps/v1
kind: Deployment
metadata: {name: extractor}
spec:
  selector: {matchLabels: {app: extractor}}
  template:
    metadata:
      labels: {app: extractor}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: extractor}}
      containers:
        - name: main
          image: factwalk-extractor
          command: [python, -m, factwalk.extractor]
          ports: [{name: http, containerPort: 8002}]
          env: [{name: FACTWALK_WORKERS, value: "1"}]
          resources:
            requests: {cpu: 500m, memory: 300Mi}
            limits: {memory: 1Gi}
---
apiVersion: v1
kind: Service
metadata: {name: extractor}
spec:
  selector: {app: extractor}
  ports: [{name: http, port: 8002}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: extractor}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: extractor}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: extractor}
spec:
  selector: {matchLabels: {app: extractor}}
  maxUnavailable: 1
