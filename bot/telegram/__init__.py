"""Updates in, messages out: poller → intake → inbox → worker → outbox → courier. `service` starts and stops them."""
