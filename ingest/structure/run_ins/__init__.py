"""Run-in terms (`**Final Blow.** You strike…`), decided in one way for every format.

`with_leads_marked` gives each candidate a block of its own, with its lead in emphasis, and
`find_run_ins` judges the candidates.
"""

from ingest.blocks import Block
from ingest.structure.run_ins.inline import with_inline_terms_divided
from ingest.structure.run_ins.leads import RunIn, continues_list, emphasis_end
from ingest.structure.run_ins.lines import one_run_in_each
from ingest.structure.run_ins.punctuation import with_punctuated_leads
from ingest.structure.run_ins.series import find_run_ins

__all__ = ["RunIn", "continues_list", "emphasis_end", "find_run_ins", "with_leads_marked"]


def with_leads_marked(blocks: list[Block]) -> list[Block]:
    parts = [part for block in with_punctuated_leads(blocks) for part in one_run_in_each(block)]
    return with_inline_terms_divided(parts)
