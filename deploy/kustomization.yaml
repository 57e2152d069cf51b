# All of Turnwire, small enough for one node of two cores. docs/kubernetes.md explains it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [base]
images:
  # This name suits an image that is loaded into the nodes. Give your registry's here instead.
  - {name: turnwire, newName: localhost/turnwire, newTag: test}
