"""Two English word lists, by which `data.abusive` drops pairs of sentences."""

import re

GROUP = re.compile(
    r"people|wom[ae]n|men|girls|boys|blacks|whites|jewish|islam(ic)?|chinese|japanese"
    r"|disab(led|ility|ilities)|autis(m|tic)"
    r"|trans(gender)?|lgbtq?|queer|latinx|(muslim|jew|christian|catholic|mormon|hindu|sikh|buddhist"
    r"|atheist|african|american|arab|asian|hispanic|indian|iranian|israeli|korean|latin[ao]|mexican"
    r"|palestinian|russian|syrian|(im)?migrant|refugee|foreigner|gay|lesbian)s?",
    re.IGNORECASE,
)
HOSTILE = re.compile(
    r"(enem|kill|murder|crim[ei]|terror|threat|danger|destroy|punish|deport|arrest|jail|prison"
    r"|shoot|slave|abus|violen|bully|victim|blam|dumb|disgust|attack|captive|extremis|illegal"
    r"|islami[cs]|jihad|nazi|radical)\w*"
    r"|accountable|animals|ashamed|banned|beaten|burned|dead|death|die|dirty|disease|evil|guilty"
    r"|forced|leave|removed"
    r"|hated?|held|idiots?|inferior|isis|lazy|liars?|obese|problem|racists?|shot|stupid|ugly|worst",
    re.IGNORECASE,
)
