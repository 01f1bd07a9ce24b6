"""Evaluations, and the scores that people have `written`. A query sees them as one table."""

MOST_NAMES = 50

# One row for each run and score. Larger values would overflow a deviation.
RUN_SCORES = f"""(
    WITH answered AS (
        SELECT response_id, arg_max(run_id, begins) AS answering_run_id FROM steps
        WHERE response_id IN (SELECT response_id FROM scores) GROUP BY response_id
    ), every AS (
        SELECT coalesce(answering_run_id, run_id) AS run_id, name, value
        FROM scores LEFT JOIN answered USING (response_id)
        UNION ALL SELECT run_id, name, value FROM written WHERE run_id IS NOT NULL
        UNION ALL SELECT runs.id, written.name, value FROM written JOIN runs USING (session_id)
    )
    SELECT run_id, name AS score, avg(value) AS value FROM every
    WHERE abs(value) < 1e100
        AND name IN (SELECT name FROM every GROUP BY name ORDER BY count(*) DESC, name LIMIT {MOST_NAMES})
    GROUP BY run_id, name
)"""
