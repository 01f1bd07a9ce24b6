# One server, with no replica. For a cluster, use a ClickHouse operator.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: agent-debugger-clickhouse
spec:
  serviceName: agent-debugger-clickhouse
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: agent-debugger-clickhouse}
  template:
    metadata:
      labels: {app.kubernetes.io/name: agent-debugger-clickhouse}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: clickhouse
          image: clickhouse/clickhouse-server:26.11
          env:
            - {name: CLICKHOUSE_DB, value: agent_debugger}
            - {name: CLICKHOUSE_USER, value: agent_debugger}
            - name: CLICKHOUSE_PASSWORD
              valueFrom:
                secretKeyRef: {name: agent-debugger, key: CLICKHOUSE_PASSWORD}
          ports:
            - {name: http, containerPort: 8123}
          readinessProbe:
            httpGet: {path: /ping, port: http}
          resources:
            requests: {cpu: "2", memory: 8Gi}
            limits: {memory: 8Gi}
          volumeMounts:
            - {name: data, mountPath: /var/lib/clickhouse}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 200Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: agent-debugger-clickhouse
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: agent-debugger-clickhouse}
  ports:
    - {name: http, port: 8123, targetPort: http}
