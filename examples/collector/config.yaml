# An OpenTelemetry Collector (the contrib distribution) for each machine of a
# fleet. It forwards celgate's decision log, spans and metrics to one OTLP endpoint.
# Run it as the user whose log it reads, since the log is private:
#
#   FLEET_OTLP_ENDPOINT=https://otel.corp.example:4318 FLEET_OTLP_TOKEN=... \
#     FLEET_HOST=$(hostname) otelcol-contrib --config config.yaml

extensions:
  # Keeps the read position and unsent data across restarts and time offline.
  file_storage:
    directory: ${env:HOME}/.local/state/celgate/collector
    create_directory: true
    directory_permissions: "0700"

receivers:
  file_log:
    # Files are recognised by content, so a rotated one is not sent twice.
    include:
      - ${env:HOME}/.local/state/celgate/decisions.jsonl
      - ${env:HOME}/.local/state/celgate/decisions.jsonl.[0-9]
    start_at: beginning
    storage: file_storage
    max_log_size: 8MiB
    retry_on_failure: {enabled: true, max_elapsed_time: 0s}
    resource:
      service.name: celgate
      host.name: ${env:FLEET_HOST}
    # The body stays the line as written, so an export of the bodies can be
    # replayed. Half a line from a killed writer is sent without attributes.
    operators:
      - type: json_parser
        parse_to: attributes.record
        on_error: send_quiet
        timestamp:
          parse_from: attributes.record.time
          layout_type: gotime
          layout: "2006-01-02T15:04:05.999999999Z07:00"
        severity:
          parse_from: attributes.record.result.decision
          mapping: {warn: [deny, ask], info: [allow, continue]}
      - type: trace_parser
        if: attributes.record?.trace_id != nil
        trace_id: {parse_from: attributes.record.trace_id}
      - type: move
        if: attributes.record?.result?.decision != nil
        from: attributes.record.result.decision
        to: attributes["celgate.decision"]
      - type: move
        if: attributes.record?.result?.hook != nil
        from: attributes.record.result.hook
        to: attributes["celgate.hook"]
      - type: remove
        if: attributes.record != nil
        field: attributes.record

  # For spans and metrics: give celgate OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:4318.
  otlp:
    protocols:
      http:
        endpoint: 127.0.0.1:4318

exporters:
  otlp_http:
    endpoint: ${env:FLEET_OTLP_ENDPOINT}
    headers:
      Authorization: Bearer ${env:FLEET_OTLP_TOKEN}
    retry_on_failure: {max_elapsed_time: 0s}
    sending_queue:
      storage: file_storage
      batch: {}

service:
  extensions: [file_storage]
  pipelines:
    logs:
      receivers: [file_log]
      exporters: [otlp_http]
    traces:
      receivers: [otlp]
      exporters: [otlp_http]
    metrics:
      receivers: [otlp]
      exporters: [otlp_http]
