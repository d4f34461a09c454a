apiVersion: apps/v1
kind: Deployment
metadata: {name: grounder}
spec:
  selector: {matchLabels: {app: grounder}}
  template:
    metadata:
      labels: {app: grounder}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: grounder}}
      containers:
        - name: main
          image: factwalk-grounder
          command: [python, -m, factwalk.grounder]
          ports: [{name: http, containerPort: 8003}]
          env:
            - {name: REDIS_PASSWORD, valueFrom: {secretKeyRef: {name: factwalk, key: redis-password}}}
            - {name: FACTWALK_REDIS_URL, value: "redis://:$(REDIS_PASSWORD)@redis:6379"}
            - {name: FACTWALK_WORKERS, value: "1"}
          resources:
            requests: {cpu: "1", memory: 500Mi}
            limits: {memory: 1536Mi}
---
apiVersion: v1
kind: Service
metadata: {name: grounder}
spec:
  selector: {app: grounder}
  ports: [{name: http, port: 8003}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: grounder}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: grounder}
  minReplicas: 2
  maxReplicas: 30
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: grounder}
spec:
  selector: {matchLabels: {app: grounder}}
  maxUnavailable: 1
