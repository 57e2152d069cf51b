# Sizes for a real cluster, and autoscalers. docs/kubernetes.md says what they need.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base, autoscalers.yaml]
images:
  # Put your registry's name and your tag here.
  - {name: turnwire, newName: localhost/turnwire, newTag: test}
patches:
  - target: {kind: Deployment, labelSelector: turnwire-role=strategy}
    patch: |
      # The autoscaler decides this.
      - {op: remove, path: /spec/replicas}
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value:
          requests: {cpu: "1", memory: 512Mi}
          limits: {cpu: "1", memory: 512Mi}
  - target: {kind: Deployment, name: turnwire-gateway}
    patch: |
      - {op: replace, path: /spec/replicas, value: 2}
      - op: replace
        path: /spec/template/spec/containers/0/resources/requests
        value: {cpu: 500m, memory: 256Mi}
  - target: {kind: Deployment, name: turnwire-arena}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources/requests
        value: {cpu: "2", memory: 1Gi}
  - target: {kind: PersistentVolumeClaim}
    patch: |
      - {op: replace, path: /spec/resources/requests/storage, value: 20Gi}
