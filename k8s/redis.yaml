# All that it holds can be made again, so it has no volume and one replica.
apiVersion: apps/v1
kind: Deployment
metadata: {name: redis}
spec:
  selector: {matchLabels: {app: redis}}
  template:
    metadata:
      labels: {app: redis}
    spec:
      securityContext: {runAsUser: 999}
      containers:
        - name: main
          image: redis:7.2-alpine
          command: [redis-server, --save, "", --maxmemory, 128mb, --maxmemory-policy, allkeys-lru]
          args: [--requirepass, $(REDISCLI_AUTH)]
          ports: [{name: redis, containerPort: 6379}]
          env:
            - {name: REDISCLI_AUTH, valueFrom: {secretKeyRef: {name: factwalk, key: redis-password}}}
          readinessProbe: {exec: {command: [redis-cli, ping]}}
          livenessProbe: {tcpSocket: {port: redis}}
          resources:
            requests: {cpu: 10m, memory: 32Mi}
            limits: {memory: 256Mi}
---
apiVersion: v1
kind: Service
metadata: {name: redis}
spec:
  selector: {app: redis}
  ports: [{name: redis, port: 6379}]
