# Nothing passes but name look-ups and what the policies after the first allow.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: closed}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}}]
      ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: into-gateway}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [gateway]}]}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: http}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: out-of-gateway-and-worker}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [gateway, worker]}]}
  policyTypes: [Egress]
  egress:
    - to: [{podSelector: {matchExpressions: [{key: app, operator: In, values: [parser, extractor, grounder]}]}}]
      ports: [{port: http}]
    - to: [{podSelector: {matchExpressions: [{key: app, operator: In, values: [postgres]}]}}]
      ports: [{port: postgres}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: into-stages}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [parser, extractor, grounder]}]}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchExpressions: [{key: app, operator: In, values: [gateway, worker]}]}}]
      ports: [{port: http}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: into-postgres}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [postgres]}]}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchExpressions: [{key: app, operator: In, values: [gateway, worker]}]}}]
      ports: [{port: postgres}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: out-of-grounder}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [grounder]}]}
  policyTypes: [Egress]
  egress:
    - to: [{podSelector: {matchExpressions: [{key: app, operator: In, values: [redis]}]}}]
      ports: [{port: redis}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: into-redis}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [redis]}]}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchExpressions: [{key: app, operator: In, values: [grounder]}]}}]
      ports: [{port: redis}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: from-prometheus}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [parser, extractor, grounder, worker]}]}
  policyTypes: [Ingress]
  ingress:
    - from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
      ports: [{port: http}]
