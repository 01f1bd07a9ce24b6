# kubectl apply -k deploy/kubernetes, once the secret exists: see docs/scaling.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - backends.yaml
  # Leave this out if you have a ClickHouse, and name yours in backends.yaml.
  - clickhouse.yaml
images:
  # No image is published. Build one with --build-arg EXTRAS='[clickhouse]', push it, and name it here.
  - name: agent-debugger
    newName: registry.example.com/agent-debugger
    newTag: clickhouse
