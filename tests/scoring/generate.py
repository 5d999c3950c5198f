"""Random formulas: proper ones built from convex functions, spoiled ones, and arbitrary ones."""

from fractions import Fraction

# Convex functions of t on [0, 1] with their derivatives.
CONVEX = [
    ("({t})**2", "2*({t})"),
    ("({t})**3", "3*({t})**2"),
    ("({t}-{c})**4", "4*({t}-{c})**3"),
    ("({t})**1.5", "1.5*sqrt({t})"),
    ("exp(2*({t}))", "2*exp(2*({t}))"),
    ("({t}+{c})*log({t}+{c})", "(log({t}+{c})+1)"),
    ("1/({t}+{c})", "-1/({t}+{c})**2"),
    ("-sqrt({t}+{c})", "-0.5/sqrt({t}+{c})"),
    ("sqrt(1+({t})**2)", "({t})/sqrt(1+({t})**2)"),
    ("max({t}-{c},0)", "({t}>{c})"),
    ("abs({t}-{c})", "where({t}>={c},1,-1)"),
    ("max({t}-{c},0)**2", "2*max({t}-{c},0)"),
]
WHOLE_REPORT = [
    "sum((q-o)**2)",
    "-q[y]/sqrt(sum(q**2))",
    "-q[y]**2/sum(q**3)**(2/3)",
    "sum((q-o)*exp(q))/sum(exp(q))-log(sum(exp(q)))",
]
# Each makes a strictly proper, smooth loss improper, however small its multiple.
SPOILERS = [
    "q[y]",
    "q[0]",
    "q[y]**2*(y==0)",
    "sqrt(q[y]+0.1)",
    "max(q)",
    "(q[0]>{c})",
    "(q[1]=={c})",
    "-(abs(q[0]-{c})<0.0001)",
    "max(q[1]-{c},0)",
    "-(q[y]==max(q))",
    "(y==0)*(q[0]>{c})",
    "sqrt(sum(q**2))",
]


def constant(random):
    return random.choice(["0.1", "0.25", "0.3", "0.4137", "0.5", "0.62"])


def bregman(random, count, sign=""):
    """The tangent loss of a convex function of one statistic."""
    weights = random.sample([0, 1, *random.choices([0, 0, 1, 0.5], k=count - 2)], count)
    value, slope = random.choice(CONVEX)
    t, c = f"sum({weights}*q)", constant(random)
    value, slope = (text.format(t=t, c=c) for text in (value, slope))
    return f"{sign}{random.choice([1, 2, 0.3])}*(({slope})*({t}-{weights}[y])-({value}))".replace(" ", "")


def proper(random, count):
    parts = [bregman(random, count) for _ in range(random.randint(1, 3))]
    return "+".join(parts + random.sample(WHOLE_REPORT, random.randint(0, 1)))


def improper(random, count):
    base = random.choice(WHOLE_REPORT)
    if random.random() < 0.3:  # level at the truth, but curved the wrong way somewhere
        return f"1e-6*({base})" + bregman(random, count, sign="-")
    size = random.choice(["1", "0.01", "1e-7", "1e-25"])
    return f"{base}+{size}*({random.choice(SPOILERS).format(c=constant(random))})"


def borderline(random, count):
    """A difference of proper losses, which may go either way."""
    scale = random.choice(["0.01", "0.1", "0.5", "1"])
    return f"{proper(random, count)}-{scale}*({random.choice([bregman(random, count), *WHOLE_REPORT])})"


def arbitrary(random, count, depth=3, vector=False):
    def part(as_vector=vector):
        return arbitrary(random, count, depth - 1, as_vector)

    if depth <= 0 or random.random() < 0.1:
        if vector:
            return random.choice(
                ["q", "q", "o", "(q-o)", "cumsum(q)", str(random.choices(range(-1, 4), k=count))]
            )
        return random.choice(["q[y]", "q[y]", "q[0]", "q[K-1]", "y", "K", "0", "1", "2", constant(random)])
    return random.choice(
        [
            lambda: f"({part()}{random.choice('+-*/')}{part(vector and random.random() < 0.6)})",
            lambda: f"({part()}{random.choice('+-*')}{part(vector and random.random() < 0.6)})",
            lambda: f"({part()}{random.choice(['<', '<=', '>', '>=', '==', '!='])}{part(False)})",
            lambda: f"({part()})**{random.choice(['2', '3', '0.5', '-1', '0', '1.5', 'y', 'q[0]'])}",
            lambda: f"{random.choice(['log', 'log2', 'exp', 'sqrt', 'abs', '-'])}({part()})",
            lambda: f"{random.choice(['max', 'min'])}({part()},{part(False)})",
            lambda: f"where({part()},{part()},{part(False)})",
            lambda: f"{'cumsum' if vector else random.choice(['sum', 'sum', 'max', 'min'])}({part(True)})",
        ]
    )()


def reports(random, count, floor, size):
    """Round reports, which land on thresholds and edges, and unround ones."""
    found = set()
    for _ in range(size):
        steps = random.choice([2, 4, 10, 20, 997])
        cuts = sorted(random.choices(range(steps + 1), k=count - 1))
        shares = [Fraction(b - a, steps) for a, b in zip([0, *cuts], [*cuts, steps], strict=True)]
        found.add(tuple(floor + (1 - count * floor) * share for share in shares))
    return sorted(found)
