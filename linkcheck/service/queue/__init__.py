"""The job queue: schedules jobs on nodes, and takes in their results."""
