"""What the reply will say. Start at `planner.plan_reply`."""
