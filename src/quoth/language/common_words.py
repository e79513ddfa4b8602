"""The commonest function words of each language: they tell languages apart, and say little of a topic."""

_WORDS = {
    "en": """a about all also am an and any are as at be because been but by can could did do does for from
        had has have he her here him his how i if in into is it its just me my no not of on or our s she
        should so some t than that the their them then there these they this those to us was we were what
        when where which who whom whose why will with would you your""",
    "it": """a ad agli ai al all alla alle allo anche c che chi ci ciò coi col come con cos cosa cui da dai
        dal dall dalla dalle degli dei del dell della delle dello di dove e è ed era essere gli ha hanno ho i
        il in io l la le lo ma me mi ne negli nei nel nell nella nelle no noi non o per perché però più posso
        può qual quale quali quando quante quanti quanto quella quello questa queste questi questo quindi se
        si sia sono su sua sul sull sulla suo ti tra un una uno vi viene""",
    "de": """aber als also am an auch auf aus bei bis da dann das dass dem den denn der des die diese diesem
        dieser dieses doch du durch ein eine einem einen einer eines er es für gibt haben hat hatte ich ihr
        ihre im in ist kann können man mir mit nach nicht noch nur ob oder sein seine sich sie sind so über
        um und uns vom von vor wann war waren warum was welche welchem welchen welcher welches wem wen wenn
        wer werden wie wir wird wo wofür wurde wurden zu zum zur""",
    "es": """a al algo como cómo con cual cuál cuáles cuando cuándo cuánta cuántas cuánto cuántos de del desde
        donde dónde e el él ella en entre era es esa ese eso esta está están este esto estos fue fueron ha
        han hay hasta la las le les lo los más me mi muy no nos o para pero por porque puede puedo que qué
        quien quién quiénes se ser si sin sobre son su sus también tiene un una uno y ya yo""",
    # Known only so that they are not taken for a neighbour of theirs.
    "fr": """a à au aux avec c ce cela ces cette comme comment d dans de des donc du elle en est et fait il
        j je l la le les mais ne nous on ont ou où par pas peut plus pour pourquoi qu quand que quel quelle
        qui quoi s sa se ses si son sont sur un une vous y""",
    "pt": """a à ao aos as com como da das de do dos e é ela ele em então essa esse está foi há isso já mais
        mas muito na não nas no nos o onde os ou para pela pelo por porque qual quando que quem são se sem
        ser seu sua também tem um uma você""",
    "nl": """aan al als bij dan dat de deze die dit door dus een en er geen had heb hebben heeft het hij hoe
        ik in is je kan maar met naar niet of om ook op over te uit van voor waar waarom wanneer was wat we
        wel welke wie wordt ze zijn zo""",
}

COMMON_WORDS = {language: frozenset(words.split()) for language, words in _WORDS.items()}
