"""Checking a log, accounting for what was taken back, and moving fights between logs.

With neither `fight` nor `campaign`, each function covers the whole log.
"""

from roundlog.audit.backups import Backup, Restored, backup, restore
from roundlog.audit.checkpoints import Checkpoint, Mark, checkpoint
from roundlog.audit.exporting import Exported, export, export_to
from roundlog.audit.importing import Imported, ImportedFight, import_
from roundlog.audit.outfile import whole_file
from roundlog.audit.trail import Act, Report, Tally, Trusted, VoidRoll, report
from roundlog.audit.verifying import Verification, verify
from roundlog.audit.withdrawals import Revived
from roundlog.audit.witnessing import close, draws, unveil
from roundlog.replay.verify import CampaignCheck, Fault, FightCheck, Unchecked

__all__ = [
    "Act",
    "Backup",
    "CampaignCheck",
    "Checkpoint",
    "Exported",
    "Fault",
    "FightCheck",
    "Imported",
    "ImportedFight",
    "Mark",
    "Report",
    "Restored",
    "Revived",
    "Tally",
    "Trusted",
    "Unchecked",
    "Verification",
    "VoidRoll",
    "backup",
    "checkpoint",
    "close",
    "draws",
    "export",
    "export_to",
    "import_",
    "report",
    "restore",
    "unveil",
    "verify",
    "whole_file",
]
