"""The parts of a migration that both databases run."""

# Earlier formats kept no order among fights, so a campaign's own entries come first, then fight by fight.
NUMBER_OLD_ENTRIES = """
INSERT INTO changes (campaign, position, fight, seq)
SELECT campaign, row_number() OVER (PARTITION BY campaign ORDER BY age, seq), fight, seq FROM (
    SELECT campaign, 0 AS age, NULL AS fight, seq FROM campaign_entries
    UNION ALL
    SELECT campaign, number, fight, seq FROM entries JOIN fights ON fights.id = entries.fight
) AS written ORDER BY age, seq
"""
