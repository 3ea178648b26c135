"""The exclusion rules that several studies share."""

from thumbrule.studies.sample import Sample


def without_unfinished(sample: Sample) -> Sample:
    return sample.without_people(~sample.people["finished"], "did not finish")


def without_inattentive(sample: Sample) -> Sample:
    if "attentive" not in sample.trials:
        return sample
    attentive = sample.trials.groupby("participant")["attentive"].all()
    return sample.without_people(~attentive, "said that they did not attend or try")


def without_idle(sample: Sample) -> Sample:
    if "clicks" not in sample.trials:
        return sample
    idle = sample.trials["clicks"].map(len).eq(0).groupby(sample.trials["participant"]).mean()
    return sample.without_people(idle > 0.5, "no click on more than half of the trials")
