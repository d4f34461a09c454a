# kubectl apply -k k8s
# First make the secret that docs/operations.md describes, and point the images below at your registry.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: factwalk
labels:
  - pairs: {app.kubernetes.io/part-of: factwalk}
resources:
  - namespace.yaml
  - parser.yaml
  - extractor.yaml
  - grounder.yaml
  - gateway.yaml
  - worker.yaml
  - redis.yaml
  - postgres.yaml
  - network.yaml
configMapGenerator:
  - name: stages
    literals:
      - FACTWALK_PARSER_URL=http://parser:8001
      - FACTWALK_EXTRACTOR_URL=http://extractor:8002
      - FACTWALK_GROUNDER_URL=http://grounder:8003
patches:
  - path: patches/confined.yaml
    target: {group: apps}
  - path: patches/server.yaml
    target: {kind: Deployment, name: parser|extractor|grounder|gateway|worker}
images:
  - {name: factwalk-parser, newName: registry.example/factwalk-parser, newTag: 0.1.0}
  - {name: factwalk-extractor, newName: registry.example/factwalk-extractor, newTag: 0.1.0}
  - {name: factwalk-grounder, newName: registry.example/factwalk-grounder, newTag: 0.1.0}
  - {name: factwalk-gateway, newName: registry.example/factwalk-gateway, newTag: 0.1.0}
