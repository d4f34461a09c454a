# One server, with no standby. To use a managed one, leave this file out and change FACTWALK_DB and network.yaml.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: postgres}
spec:
  serviceName: postgres
  selector: {matchLabels: {app: postgres}}
  template:
    metadata:
      labels: {app: postgres}
    spec:
      securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999, fsGroupChangePolicy: OnRootMismatch}
      terminationGracePeriodSeconds: 60
      containers:
        - name: main
          image: postgres:17-bookworm
          args: [postgres, -c, shared_buffers=1GB, -c, max_connections=400, -c, log_error_verbosity=terse]
          ports: [{name: postgres, containerPort: 5432}]
          env:
            - {name: POSTGRES_PASSWORD, valueFrom: {secretKeyRef: {name: factwalk, key: postgres-password}}}
            - {name: POSTGRES_USER, value: factwalk}
            - {name: POSTGRES_DB, value: factwalk}
            - {name: PGDATA, value: /var/lib/postgresql/data/store}
          # No liveness probe: it would kill a long recovery, and the server ends by itself when it cannot go on.
          readinessProbe: {exec: {command: [pg_isready, -h, 127.0.0.1, -U, factwalk]}, timeoutSeconds: 5}
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 4Gi}
          volumeMounts:
            - {name: store, mountPath: /var/lib/postgresql/data}
            - {name: socket, mountPath: /var/run/postgresql}
      volumes:
        - {name: socket, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: store}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 100Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: postgres}
spec:
  selector: {app: postgres}
  ports: [{name: postgres, port: 5432}]
