"""What GeoNames' feature codes mean: https://www.geonames.org/export/codes.html"""

import re

# Of those that share a country code, the first is the country, and the others lie in it.
POLITICAL_ENTITIES = ("PCLI", "PCLD", "PCLF", "PCLS", "PCL", "PCLIX", "TERR")

_OF_CLASS = {
    **{"A": "county", "P": "city", "H": "water", "R": "street"},
    **dict.fromkeys("TUV", "terrain"),
}
# The codes that say more than their class does, or something else.
_CODES = {
    "continent": "CONT",
    "country": " ".join(POLITICAL_ENTITIES),
    # A former country still names its land, but has no claim to today's country code.
    "region": "RGN RGNE RGNH RGNL PCLH LTER ZN ZNB",
    "state": "ADM1",
    "municipality": "ADM4 ADM5",
    "parish": "PRSH",
    "neighbourhood": "PPLX",
    # A town destroyed by war or disaster, PPLW, stays a town: posts are about just those.
    "abandoned_settlement": "PPLQ",
    "island": "ISL ISLS ISLET ISLF ISLM ISLT ISLX ATOL",
    "sea": "SEA OCN",
    "glacier": "GLCR CAPG DOMG DPRG RDGG",
    "terrain": "CST GVL LAND MOOR OAS QCKS RVN SALT SNOW",
    "beach": "BCH BCHS",
    "airport": "AIRP AIRB AIRF",
    "station": "RSTN RSTP MTRO",
    "railway": "RR RRQ RJCT RYD TNLRR",
    "pipeline": "OILP",
    "dock": "DCK DCKB",
    "well": "WLL WLLQ WLLS",
    **{"bus_station": "BUSTN", "bus_stop": "BUSTP", "ferry_terminal": "FYT", "parking": "PKLT"},
    **{"school": "SCH", "college": "SCHC", "university": "UNIV", "hospital": "HSP"},
    **{"park": "PRK", "amusement_park": "AMUS", "zoo": "ZOO", "stadium": "STDM", "square": "SQR"},
    **{"hotel": "HTL", "mall": "MALL", "marketplace": "MKT", "atm": "ATM", "house": "HSE"},
    **{"church": "CH", "museum": "MUS", "castle": "CSTL"},
}
_OF_CODE = {code: category for category, codes in _CODES.items() for code in codes.split()}
_GONE = re.compile(r"(ADM[1-5D]|PPL)H")


def category_of(class_: str, code: str) -> str | None:
    return _OF_CODE.get(code) or _OF_CLASS.get(class_)


def is_gone(code: str) -> bool:
    """A former division, whose name is mostly a present one's, or a town that no longer exists."""
    return _GONE.fullmatch(code) is not None
