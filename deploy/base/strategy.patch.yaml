# What the three strategies share.

- {op: add, path: /spec/replicas, value: 2}
- {op: add, path: /spec/strategy, value: {rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}}}
# A pod that is leaving serves on, until a cached DNS answer, of up to 30 s, no longer names it.
- op: add
  path: /spec/template/spec/containers/0/lifecycle
  value: {preStop: {sleep: {seconds: 35}}}
# That pause, and then --drain-time, 30 s.
- {op: add, path: /spec/template/spec/terminationGracePeriodSeconds, value: 75}
# A strategy runs a search on each core that its limit allows. Each core may hold three tables of
# up to 128 MB, so the two limits go together.
- op: add
  path: /spec/template/spec/containers/0/resources
  value:
    requests: {cpu: 50m, memory: 64Mi}
    limits: {cpu: "2", memory: 1Gi}
