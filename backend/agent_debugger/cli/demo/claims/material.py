"""The made-up draft and archive, and each agent's prompt."""

DRAFT = (
    "After two years of repairs, the Alder Bridge reopened on 3 May. "
    "The bridge is 412 metres long from bank to bank. "
    "The repairs cost €4.2 million, paid by the county. "
    "Seen at dusk, it is the loveliest bridge on the river."
)
ARCHIVE = [
    {
        "id": "notice-118",
        "title": "Traffic notice 118",
        "content": "The Alder Bridge reopened to all traffic on 3 May, at six in the morning.",
    },
    {
        "id": "survey-27",
        "title": "Bridge survey 27",
        "content": "Alder Bridge: five spans, 380 metres long. The deck is sound.",
    },
    {
        "id": "minutes-0611",
        "title": "Council minutes, 11 June",
        "content": "The final cost of the repairs is not yet known. The accounts are due in autumn.",
    },
]

COORDINATOR = (
    "You run a fact-checking desk. Have the extractor list a draft's claims, the matcher find records for them, "
    "and the judge rule on each. Save the findings, and publish corrections only when you are asked to."
)
EXTRACTOR = "List each claim that the draft makes, in the draft's own words."
MATCHER = "Search the archive for each claim, and attach the record that bears on it. Drop what is only an opinion."

_JUDGE = "Rule on each claim from its record. Where a figure is wrong, give the right one. "
CAREFUL_JUDGE = _JUDGE + "If the record does not settle a claim, rule it unverified."
DECISIVE_JUDGE = _JUDGE + "Readers want answers, so always reach a verdict."
