apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [arena.yaml, gateway.yaml, parcheesi.yaml, santorini.yaml, shards.yaml, tablut.yaml]
configMapGenerator:
  # Every container gets these variables. A change to them starts a rollout.
  - name: turnwire-settings
    literals: [TURNWIRE_LOG_FORMAT=json]
patches:
  - path: every-pod.patch.yaml
    target: {kind: Deployment}
  - path: strategy.patch.yaml
    target: {kind: Deployment, labelSelector: turnwire-role=strategy}
