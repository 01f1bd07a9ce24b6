apiVersion: apps/v1
kind: Deployment
metadata:
  name: agent-debugger
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: agent-debugger}
  template:
    metadata:
      labels: {app.kubernetes.io/name: agent-debugger}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: backend
          image: agent-debugger
          envFrom:
            - secretRef: {name: agent-debugger}
          env:
            - name: AGENT_STORE_URL
              value: http://agent_debugger:$(CLICKHOUSE_PASSWORD)@agent-debugger-clickhouse:8123/agent_debugger
          ports:
            - {name: http, containerPort: 4200}
            - {name: otlp-grpc, containerPort: 4317}
            - {name: otlp-http, containerPort: 4318}
          startupProbe:
            tcpSocket: {port: http}
            periodSeconds: 2
            failureThreshold: 60
          # /health fails while ClickHouse does, which no restart would mend.
          livenessProbe:
            tcpSocket: {port: http}
          readinessProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 5
            timeoutSeconds: 4
          lifecycle:
            # It takes requests until the services have stopped sending any.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: scratch, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
# The dashboard and the API. An ingress in front of it needs an affinity of its own, by the client's address.
apiVersion: v1
kind: Service
metadata:
  name: agent-debugger
spec:
  selector: {app.kubernetes.io/name: agent-debugger}
  sessionAffinity: ClientIP
  ports:
    - {name: http, port: 4200, targetPort: http}
---
apiVersion: v1
kind: Service
metadata:
  name: agent-debugger-otlp
spec:
  selector: {app.kubernetes.io/name: agent-debugger}
  ports:
    - {name: otlp-grpc, port: 4317, targetPort: otlp-grpc, appProtocol: kubernetes.io/h2c}
    - {name: otlp-http, port: 4318, targetPort: otlp-http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: agent-debugger
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: agent-debugger}
