{{- range $name, $own := .Values.services }}
{{- $service := mergeOverwrite (deepCopy $.Values.defaults) $own }}
{{- $labels := include "toolgate.labels" (list $ $name) }}
{{- $isGateway := eq $name "gateway" }}
{{- $env := dict "TOOLGATE_HOST" "0.0.0.0" "TOOLGATE_HEALTH_PORT" 9464 "TOOLGATE_PUBLIC_URL" $.Values.publicUrl }}
{{- $_ := set $env "TOOLGATE_STREAM_REPLICAS" $.Values.nats.streamReplicas }}
{{- $_ = set $env "TOOLGATE_DRAIN_SECONDS" $.Values.drainSeconds }}
{{- if $isGateway }}
{{- $_ = set $env "TOOLGATE_PROXY_HOPS" $.Values.proxyHops }}
{{- $_ = set $env "NATS_PUBLIC_URLS" ($.Values.nats.publicUrls | default $.Values.nats.url) }}
{{- $_ = set $env "NATS_WEBSOCKET_URL" $.Values.nats.websocketUrl }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  {{- if not $service.autoscaling.enabled }}
  replicas: {{ $service.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      {{- include "toolgate.pod" $ | nindent 6 }}
      # A connector drains its two worker groups in turn.
      terminationGracePeriodSeconds: {{ add (mul 2 $.Values.drainSeconds) 20 }}
      nodeSelector: {{ toJson $service.nodeSelector }}
      tolerations: {{ toJson $service.tolerations }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $labels | nindent 14 }}
      containers:
        - name: {{ $name }}
          command: [node, dist/{{ $name }}.js]
          {{- include "toolgate.container" $ | nindent 10 }}
          {{- include "toolgate.env" (list $ (mergeOverwrite $env $.Values.env $service.env)) | nindent 10 }}
          envFrom:
            - secretRef: { name: {{ $.Values.existingSecretPrefix }}-{{ $name }} }
          resources: {{ toJson $service.resources }}
          ports:
            - { name: health, containerPort: 9464 }
            {{- if $isGateway }}
            - { name: http, containerPort: 8080 }
          lifecycle:
            # Until load balancers have stopped sending to it.
            preStop: { exec: { command: [sleep, '5'] } }
            {{- end }}
          startupProbe:
            httpGet: { path: /healthz, port: health }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: health }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: health }
            periodSeconds: 3
            timeoutSeconds: 3
{{- end }}
