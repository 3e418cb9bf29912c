# serve run --non-blocking deploy/ray-serve.yaml
proxy_location: HeadOnly
http_options:
  host: 127.0.0.1 # for a bot on another machine: the head's private address
  port: 8471
applications:
  - name: twinsay
    route_prefix: /
    import_path: bot.replica:build
    args:
      replicas: 0 # 0 is one for each GPU, or for each machine if there is no GPU
