"""The alphabet, and random strings of the kinds that poker clients show."""

import string
from dataclasses import dataclass
from pathlib import Path
from random import Random

ALPHABET_PATH = Path(__file__).parents[2] / "crates/vision/models/alphabet.txt"
# Class 0 is the CTC blank; class n is the n-th character of the file, counted from 1.
ALPHABET = ALPHABET_PATH.read_text(encoding="utf-8").rstrip("\n")
OCCLUDED = "\ufffd"
SUITS = "♠♥♦♣"
RANKS = [*"23456789JQKAT", "10", "10"]
CLASSES = {character: index + 1 for index, character in enumerate(ALPHABET)}
CLASSES |= {
    cyrillic: CLASSES[latin]
    for cyrillic, latin in zip("АВЕКМНОРСТХаеорсухё", "ABEKMHOPCTXaeopcyxë", strict=True)
}

POT_CAPTIONS = (
    "Pot|Pot|Pot|Pot|Pot|Pot|POT|Total Pot|Total pot|TOTAL POT|Total|Pot total|Piatto|Pott|Bote|"
    "Pote|Банк|Общий банк|Gesamtpot|Pula|Bote total|底池"
).split("|")
PILE_CAPTIONS = "Main Pot|Main pot|Side pot|Side Pot 1|Main|Hauptpot|Pot principal".split("|")
ACTIONS = [
    words.split("|")
    for words in (
        "Fold|Check|Call|Bet|Raise To",
        "Fold|Check|Call|Bet|Raise to",
        "Fold|Check|Call|Bet|Raise",
        "FOLD|CHECK|CALL|BET|RAISE TO",
        "Fast Fold|Check|Call|All In|Raise To",
        "Passen|Schieben|Mitgehen|Setzen|Erhöhen auf",
        "Passer|Parole|Suivre|Miser|Relancer à",
        "Lascia|Check|Chiama|Punta|Rilancia a",
        "Retirarse|Pasar|Igualar|Apostar|Subir a",
        "Desistir|Passo|Pagar|Apostar|Aumentar",
        "Lägg dig|Checka|Syna|Satsa|Höj till",
        "Фолд|Чек|Колл|Бет|Рейз до",
    )
]
STATUSES = (
    "All In|All In|All-In|All-in|ALL IN|ALL-IN|Sitting Out|Sitting Out|Sitting out|Sit Out|Away|"
    "SITTING OUT|Disconnected|Assente|Står över|Setzt aus|Ausente|Tapis|Absent|Ne pas jouer|"
    "Олл-ин|Вне игры|Пропускает|Waiting|Déconnecté|Getrennt|Frånkopplad"
).split("|")
EMPTY_SEAT_LABELS = (
    "Empty Seat|Empty Seat|Take Seat|TAKE SEAT|Open Seat|Seat Open|Sit Here|SIT HERE|Empty|EMPTY|"
    "Sit|Join|Vacant|Reserved|Posto libero|Tom plats|Ledig plats|Freier Platz|PLATZ NEHMEN|"
    "Asiento vacío|Lugar vazio|Siège libre|Place libre|Свободное место|Занять место"
).split("|")
OPTIONS = (
    "Fold|Check|Check/Fold|Call Any|Call 200|Call $0.50|Call 1 BB|Fold to any bet|Raise Any|"
    "Sit out next hand|Sit out next big blind|Run it twice|Auto post blinds|Straddle|Muck hands|"
    "Wait for big blind|Tout suivre|Passer|Aussetzen"
).split("|")
COMMANDS = (
    "I'm Back|I'm Back|Add Chips|Buy chips|Lobby|Leave Table|Options|Menu|Chat|Notes|Stats|Info|"
    "Hands|Join Waiting List|Play at a similar table|Cashier|Deposit|Sit Out|Stand|Show Cards|"
    "Time bank|Rebuy|Last Hand|Replay|Settings|OK|Cancel|New Table|Help|File|View|Liste d'attente"
).split("|")
PRESETS = "Min|Max|Pot|1/2|3/4|2/3|33%|50%|75%|100%|3 BB|2.5 BB|2x|3x|All-In|½ Pot|MIN".split("|")
NOTICES = (
    "Prize Pool: {}|My Position: 3rd of 18|Blinds {}/{}|Ante {}|Level 7|Next level in 04:57|"
    "Avg stack: {}|1st Prize {}|Balance: {}|Jackpot {}|Bounty {}|Hand #2686290983|Rake: {}|"
    "No Limit Hold'em {}/{}|PLAY MONEY TABLE|A pair of Jacks|High card Ace|Two pair, Kings|"
    "Responsible Gaming|Pot Limit Omaha|Buy-in: {}|Previous: 129558131519|{} GTD|Table 12|"
    "Waiting for players|Win {}|Rank 14 / 220|{}/{}|Total Prize {}|Session {}|Hands dealt 9"
).split("|")
BRANDS = "POKER|Poker|CASINO|SERIES|CLUB|Hold'em|MILLION|SPIN|LIVE|KO|365|777|OPEN|& GO".split("|")
CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя"
ACCENTED = "àáâãäåçèéêëíîñóôõöøùúüßÄÅÉÖÜ"
PRINTABLE = [character for character in CLASSES if character not in " " + OCCLUDED + SUITS]
# Pieces of words, so that names have the letter sequences of real ones.
NAME_PARTS = """
    ace all and ank ard art ash bad ber big bill bluff boy call chip cool dan dark der dog el er ers
    fish flop fold fox girl gold hill ian ick ill in ing ion ish ist jack joe john kid kill king la
    li ll lord love luck man mar max mike mr nn nov off old oo ov play poker pro red rich river rn
    rock sch shark sky son ss st star ten ter th the tilt tom tt us van wolf xx yy zz
""".split()


@dataclass(frozen=True)
class AmountFormat:
    """How one table writes its amounts. `template` has one `{}` for the number."""

    group_separator: str
    decimal_separator: str
    template: str

    def sample_amount(self, random: Random, digit_count: int | None = None) -> str:
        """Samples an amount with `digit_count` digits before the decimal separator."""
        if digit_count is None:
            digit_count = random.choices(range(10), [11, 18, 18, 14, 16, 12, 6, 3, 1, 1])[0]
        digits = random.choice("123456789") + sample_digits(random, digit_count - 1)
        text = f"{int(digits) if digit_count else 0:,}".replace(",", self.group_separator)
        if random.random() < (0.95, 0.6, 0.55, 0.4, 0.18, 0.1, 0.04)[min(6, digit_count)]:
            text += self.decimal_separator + sample_digits(random, random.choice([1, 2, 2]))
        return self.template.format(text)


def sample_digits(random: Random, count: int) -> str:
    """Zeros are as frequent as they are in bets."""
    return "".join(random.choices("000123456789", k=count))


def sample_amount_format(random: Random) -> AmountFormat:
    """Either separator can have either role, so that only its shape identifies it."""
    separators = random.choices(
        [(",", "."), (".", ","), (" ", ","), (" ", "."), ("", "."), ("", ","), ("'", ".")],
        [42, 26, 9, 4, 11, 7, 1],
    )[0]
    sign = random.choices(["$", "€", "£", "¥", "₽", "₹", "C$", "R$"], [42, 22, 8, 10, 4, 11, 1, 2])
    unit = random.choice(["K", "K", "k", "M", "M", "B", "¢", " kr", "bb", " bb", " K", " M"])
    templates = ["{}", "S{}", "S {}", "{} S", "{}S", "{} BB", "{}BB", "{}" + unit, "S{}K"]
    template = random.choices(templates, [33, 31, 3, 4, 2, 15, 4, 7, 1])[0]
    return AmountFormat(*separators, template.replace("S", sign[0]))


def sample_amount(random: Random) -> str:
    """Samples an amount in a random format."""
    return sample_amount_format(random).sample_amount(random)


def sample_amount_line(random: Random) -> str:
    """Samples an amount, sometimes with brackets, a sign or a caption."""
    text = sample_amount(random)
    variants = [text, f"({text})", "+" + text, "-" + text, text.strip("$€ BKM") + "%"]
    text = random.choices(variants, [93, 3, 2, 1, 1])[0]
    if random.random() < 0.18:
        captions = random.choices([POT_CAPTIONS, PILE_CAPTIONS, random.choice(ACTIONS)], [6, 1, 3])
        caption = random.choice([*captions[0], "Won"])
        text = caption + random.choice([": ", ": ", ": ", " : ", " ", " ", ":"]) + text
    return text


def sample_syllables(random: Random) -> str:
    """Samples a pronounceable string."""
    text = "".join(
        random.choice(NAME_PARTS)
        if random.random() < 0.3
        else random.choice("bcddfghjkllmmnnppqrrssttvwxyz")
        + random.choice("aaeeiioouy")
        + (random.choice("cdfgklnrstxz") if random.random() < 0.4 else "")
        for _ in range(random.randint(1, 2))
    )[random.random() < 0.25 :]
    return random.choices([text, text.capitalize(), text.upper()], [4, 4, 2])[0]


def sample_name(random: Random) -> str:
    """Samples a player's name, or random characters."""
    length = random.randint(2, 10)
    kind = random.random()
    if kind < 0.62:
        text = sample_syllables(random)
        if random.random() < 0.65:
            text += random.choice(["", "", "", "", "_", "-", ".", " "]) + sample_syllables(random)
        if random.random() < 0.45:
            text += random.choice(["", "", "", "_"]) + sample_digits(random, random.randint(1, 4))
        return text + "..." * (random.random() < 0.03)
    if kind < 0.78:
        return "".join(random.choices(string.ascii_letters + string.digits + "_-.", k=length))
    if kind < 0.85:
        text = "".join(random.choices(CYRILLIC, k=length)).capitalize()
        return text.upper().replace("Ё", "Е").replace("Ъ", "Ь") if kind < 0.8 else text
    if kind < 0.9:
        return "".join(random.choices(string.ascii_lowercase * 2 + ACCENTED, k=length))
    return "".join(random.choices(PRINTABLE, k=length))


def sample_word(random: Random) -> str:
    """Samples a label of the user interface."""
    groups = [random.choice(ACTIONS), STATUSES, EMPTY_SEAT_LABELS, OPTIONS, COMMANDS, PRESETS]
    extra = ["Post SB", "Post BB", "Ante", "Muck", "Winner", "Cap", "Dealer", *POT_CAPTIONS]
    text = random.choice(random.choices([*groups, extra], [5, 5, 3, 1, 1, 1, 2])[0])
    return text.upper() if random.random() < 0.12 else text


def sample_notice(random: Random) -> str:
    """Samples table information whose amounts are neither stacks, bets nor the pot."""
    amount_format = sample_amount_format(random)
    return random.choice(NOTICES).format(*(amount_format.sample_amount(random) for _ in range(2)))


def sample_brand(random: Random) -> str:
    """Samples the text of a logo."""
    prefix = sample_syllables(random).upper() + random.choice(["", " "])
    return prefix * (random.random() < 0.8) + random.choice(BRANDS)


def sample_sentence(random: Random) -> str:
    """Samples a line of a chat or of a document."""
    samplers = [sample_name, sample_word, sample_amount, sample_syllables, sample_notice]
    words = [sample(random) for sample in random.choices(samplers, k=random.randint(1, 6))]
    return random.choice(["Dealer: ", "", ""]) + " ".join(words)


def sample_card_index(random: Random) -> str:
    """Samples a rank or a suit. Other single characters keep those from being guessed."""
    rank = random.choice(RANKS)
    suit = random.choice(SUITS)
    distractor = random.choice(string.ascii_uppercase + "0011$€?abdeghkmn")
    kinds: list[str] = [rank, suit, rank + suit, "D", distractor]
    return random.choices(kinds, [54, 22, 10, 5, 9])[0]


def remove_unknown_characters(text: str) -> str:
    """Drops the characters that the alphabet lacks."""
    return "".join(character for character in text if character in CLASSES).strip()
