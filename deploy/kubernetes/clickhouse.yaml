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
            - {name: config, mountPath: /etc/clickhouse-server/config.d/quiet.xml, subPath: quiet.xml}
      volumes:
        - name: config
          configMap: {name: agent-debugger-clickhouse}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 200Gi}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: agent-debugger-clickhouse
data:
  quiet.xml: |
    <!-- By default ClickHouse logs the text of every query, with its ids and search words, and keeps that for good. -->
    <clickhouse>
        <logger>
            <level>warning</level>
        </logger>
        <text_log remove="1"/>
        <trace_log remove="1"/>
        <part_log remove="1"/>
        <processors_profile_log remove="1"/>
    </clickhouse>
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
