"""Forks. A plan is made from the request, a job runs its samples, and each sample is written as a run."""
