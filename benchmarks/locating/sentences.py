"""Model-written sentences about crossings and stretches, in English and German."""

from typing import NamedTuple


class Sentences(NamedTuple):
    crossings: list[str]
    stretches: list[str]  # of the first street, between the other two


DEVELOPMENT = Sentences(
    [
        "Crash at {} and {}",
        "Tree down on {} at {}, avoid the area",
        "{} is shut at {}",
        "Police at the corner of {} and {} right now",
        "Water main break {}/{}",
        "Lights are out at {} & {} again",
        "Lost my keys near {} &amp; {}. Please RT",
        "The new bakery is where {} meets {}",
        "intersection of {} and {} is a mess",
        "{} @ {}: two cars, nobody hurt",
        "{} and {}",
        "Waiting for you at {} x {}",
        "Smoke on {} near {}",
        "Unfall Ecke {} / {}",
        "Kreuzung {} und {} gesperrt",
        "Stau auf der {} Höhe {}",
        "Wir treffen uns {} Ecke {} um 8",
        "Baustelle bei der Einmündung {}/{} bis Freitag",
    ],
    [
        "{} is closed between {} and {}",
        "Roadworks on {} from {} to {} until May",
        "{} zwischen {} und {} gesperrt",
        "Umleitung: {} von {} bis {}",
        "No parking between {1} & {2} on {0}",
    ],
)
REPORTED = Sentences(
    [
        "Cyclist knocked off her bike at {} & {} this morning",
        "Anyone know why there are so many sirens around {} and {}?",
        "{} remains blocked at {} after a lorry shed its load",
        "Huge pothole, cnr {} and {}. Somebody fix it!",
        "#traffic {}/{} slow in both directions",
        "I'm standing at the junction of {} with {}",
        "Found a grey cat by {} @ {}, is she yours?",
        "UPDATE: {} has reopened at {}",
        "Flooding where {} crosses {} https://t.co/x1",
        "Food truck today on the corner of {} &amp; {}, 11-2",
        "{} at {}",
        "Power cut near {} and {}; crews on the way",
        "The bus stop at {} / {} has moved",
        "They are digging up the {}-{} intersection again",
        "Heute Morgen krachte es an der Kreuzung {}/{}.",
        "Achtung, Ölspur {} Ecke {}!",
        "Die Ampel an der Ecke {} und {} ist ausgefallen",
        "{} bei der Abzweigung {} nur einspurig befahrbar",
        "Feuerwehreinsatz im Bereich {} / {}",
        "Wer hat an der Einmündung der {} in die {} etwas gesehen?",
    ],
    [
        "Heads up: {} will be one lane between {} and {} all week",
        "The parade goes down {} from {} to {}",
        "{} btwn {} & {} is under water",
        "Die {} bleibt zwischen {} und {} bis Montag zu",
        "Belagsarbeiten auf der {} von der {} bis zur {}",
        "Trees are coming down on {}, {} to {}",
    ],
)
