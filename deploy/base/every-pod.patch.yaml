# What all the Deployments share. It meets the "restricted" Pod Security level.

# Service links would set TURNWIRE_* variables of their own.
- {op: add, path: /spec/template/spec/enableServiceLinks, value: false}
- {op: add, path: /spec/template/spec/automountServiceAccountToken, value: false}
- op: add
  path: /spec/template/spec/securityContext
  value:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    fsGroup: 65532
    seccompProfile: {type: RuntimeDefault}
- op: add
  path: /spec/template/spec/containers/0/securityContext
  value:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: {drop: [ALL]}
- {op: add, path: /spec/template/spec/containers/0/imagePullPolicy, value: IfNotPresent}
- op: add
  path: /spec/template/spec/containers/0/envFrom
  value: [configMapRef: {name: turnwire-settings}]
