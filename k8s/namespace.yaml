apiVersion: v1
kind: Namespace
metadata:
  name: factwalk
  labels: {pod-security.kubernetes.io/enforce: restricted}
