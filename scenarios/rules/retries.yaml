description: The SDK waits twice as long before each retry, unless its mode is fixed (CLI-17).

queues:
  $queue: {for: {queue: [exponential, fixed, never]}}

producers:
  exponential: {to: exponential, count: 1, start: 1s}
  fixed: {to: fixed, count: 1, start: 1s, retry: {mode: fixed, delay: 30s}}
  never: {to: never, count: 1, start: 1s, retry: {delay: 0}}

consumers:
  all: {from: "*"}

timeline:
  - {for: {name: [exponential, fixed, never]}, at: 500ms, do: disconnect, producer: $name, lasting: 7s}

expect:
  # 1.6s + 3.2s + 6.4s, each with up to 64ms of jitter.
  - latency_max(exponential) >= 11.2s
  - latency_max(exponential) < 11.392s
  - latency_max(fixed) >= 30s
  - latency_max(fixed) < 32.4s
  - send_failed(never) == 1
