"""What exports call things, as patterns over lower-case words without accents."""

import re
import unicodedata


def words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name).replace("ı", "i").replace("ø", "o")
    plain = unicodedata.normalize("NFKD", spaced.casefold())
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f]", "", plain)))


class Names:
    """Whole words or phrases. A star stands for the rest of a word."""

    def __init__(self, *groups: str) -> None:
        options = " ".join(groups).replace("*", r"\w*").split()
        self._pattern = re.compile(rf"\b({'|'.join(options).replace('+', ' ?')})\b")

    def __call__(self, name: str) -> bool:
        return bool(self._pattern.search(words(name)))

    def without(self, name: str) -> str:
        return words(self._pattern.sub("", words(name)))

    def only(self, name: str) -> bool:
        return bool(self._pattern.fullmatch(words(name)))


TIME = Names(
    "time+stamp date+time time date datum zeit* fecha tarih* horodat* data tid* aika* epoch "
    "unix utc start ts"
)
END = Names(
    "endzeit* *end+time* *end+date* eind* settlementdate",
    "end ending ended until till to bis ende fin hasta tot slut* loppu* til fim fine koniec bitis",
)
START = Names("*start* begin* from von ab debut desde van alku* fra fran inicio inizio")
PERIOD = Names(
    "hour* hr he hora heure stunde ora uur saat* tunti time timme godzina hodina",
    "period* interval* slot",
)
YEAR, MONTH = (
    Names("year jahr ano annee anno jaar yil"),
    Names("month monat mes mois mese maand ay"),
)
DAY, MINUTE = Names("day tag dia jour giorno dag gun"), Names("minut* dakika")
METER = Names(
    "meter* metering+point* id lclid nmi cups mpan mprn ean prm pdl pod ppe icp gsrn esiid cpe "
    "malo melo",
    "zahlpunkt* zahler* zaehl* messlok* marktlok* mittauspist* mal*punkt* anlaggning* compteur "
    "contador",
    "customer* household* house home site building account* client* sayac* tesisat* identifi* "
    "serial",
)
STATUS = Names(
    "status* quality flag* laatu estimated resolution* resoluutio duration version code index "
    "unnamed"
)
LOAD = Names(
    "load consum* usage energ* verbrauch verbruik forbruk* forbrug kulutus tuketim demand power "
    "last* leistung"
)
PRICE = Names(
    "price* preis* prix precio prezzo prijs pris* hinta fiyat* cena ptf smf mcp wap lmp rrp"
)
MONEY = Names(
    "cost* kosten cout coste importe amount charge* eur usd gbp tl try nok sek dkk chf aud co2"
)
REACTIVE = Names("k?varh? reactiv* blind* kva kvah m3 gas therms?")
IMPORT = Names(
    "import* offtake afname bezug* netzbezug consum* verbrauch verbruik levering soutirage "
    "delivered",
    "*usage forbruk forbrug forbrukning kulutus active+energy controlled+load ae+kwh",
    "prelev* pobor pobran* e\\d gc cl 1+8+\\d 1+29+0",
)
EXPORT = Names(
    "export* injec* einspeis* netzeinspeis* teruglever* feed+in received return* vertid* excedent*",
    "immess* oddan* as+kwh b\\d 2+8+\\d 2+29+0",
)
GENERATION = Names("generation gg produ* solar tuotanto erzeugung")
TARIFF = Names(
    "t\\d l\\d ht nt hp hc tarif* phase* peak on+peak off+peak mid+peak shoulder",
    "day night dag nacht normaal laag dal piek",
)
PART = Names("rate channel* register* min max avg")
WEATHER = Names("weather temp temperat* humidity")
NET = Names("net netto saldo")
RECORDED = Names("revis* creat* updat* modif* publish* publication registrering* erstell*")
TOTAL = Names("total* sum* gesamt* toplam ortalama average mean yhteensa totaal som")


def sign_of(name: str) -> int:
    """1 for energy taken, -1 for energy fed in, and 0 if the name says neither."""
    if direction := re.search(r"(?<!\w)(?:A([-+])|([-+])A)(?!\w)", name, re.IGNORECASE):
        return int(f"{direction[1] or direction[2]}1")  # active energy, as meters abbreviate it
    return -1 if EXPORT(name) or GENERATION(name) else int(IMPORT(name))
