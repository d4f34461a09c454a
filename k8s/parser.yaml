apiVersion: apps/v1
kind: Deployment
metadata: {name: parser}
spec:
  selector: {matchLabels: {app: parser}}
  template:
    metadata:
      labels: {app: parser}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: parser}}
      containers:
        - name: main
          image: factwalk-parser
          command: [python, -m, factwalk.parser]
          ports: [{name: http, containerPort: 8001}]
          env: [{name: FACTWALK_WORKERS, value: "1"}]
          resources:
            requests: {cpu: "1", memory: 1200Mi}
            limits: {memory: 4Gi}
---
apiVersion: v1
kind: Service
metadata: {name: parser}
spec:
  selector: {app: parser}
  ports: [{name: http, port: 8001}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: parser}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: parser}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: parser}
spec:
  selector: {matchLabels: {app: parser}}
  maxUnavailable: 1
