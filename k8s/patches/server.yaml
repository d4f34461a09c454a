# What each of factwalk's own servers has.
apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  template:
    metadata:
      annotations: {prometheus.io/scrape: "true"}
    spec:
      terminationGracePeriodSeconds: 80
      containers:
        - name: main
          env:
            - {name: FACTWALK_SERVICE_KEY, valueFrom: {secretKeyRef: {name: factwalk, key: service-key}}}
          # A port opens only once the models are loaded. /readyz would also ask the stages and the store, and one
          # stage's outage would then take away every gateway, with its queries and its intake of jobs.
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 150}
          readinessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 10}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 20, timeoutSeconds: 10, failureThreshold: 6}
          # Calls still arrive until every node has heard that the pod is going.
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
