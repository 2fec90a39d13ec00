"""One node of the compiled search: the cells into which the chosen points cut the rows, and the points left to try.

To shatter `k` more points, every cell must keep at least `2^k` rows. Each cell has its own bit matrix, with one column
for each candidate and only that cell's rows, so that deep in the search a column is one word. A cell is cut out of its
parent only when it is first read, and the small cells come first: most nodes die before their large cells exist.

Nodes are stacked in one array of words:

    node:  the header below | the candidates | their slots in the parent | the offset of each cell | the cells
    cell:  its number of rows | the number of ones in each column | the columns

Until a cell is built, its offset's place holds `rows << 32 | parent's cell << 1 | side`.
"""

from pacsym.counting.dimension.compiled.machine import Pointer, at, common_bits, compiled, popcount, shift_down
from pacsym.counting.dimension.compiled.packing import LANES, PLAN_WORDS, make_plans, pack_four, pext
from pacsym.counting.dimension.native import SORT_SCRATCH

COUNT, CELLS, BUILT, LENGTH, PICK, PARENT, PARENT_PICK, PORTABLE, POINTS = range(9)
_LOW = (1 << 32) - 1
_RANKING_CELLS = 8


@compiled
def words_for(rows: int) -> int:
    """The length of a column: one word, two, or whole blocks of four."""
    return (rows + 63) >> 6 if rows <= 128 else ((rows + 255) >> 8) * 4


@compiled
def room_for(count: int, rows: int, levels: int) -> int:
    """Enough words for a stack of `levels` nodes, and for `2^levels` words of scratch above it.

    A column takes at most `1 + rows/32` words, and the stack holds fewer than `2^(levels - 1)` cells.
    """
    return (count + 4) * (levels * ((rows >> 5) + 8) + (1 << levels)) + SORT_SCRATCH + PLAN_WORDS


@compiled
def overlap(a: Pointer, b: Pointer, words: int) -> int:
    if words <= 2:
        return popcount(a[0] & b[0]) + (words - 1) * popcount(a[words - 1] & b[words - 1])
    return common_bits(a, b, words)


@compiled
def sort(keys: Pointer, count: int) -> None:
    """Sort distinct keys in place: a few by counting, which does not branch, and many by Shell's method."""
    if count <= SORT_SCRATCH:
        copy = at(keys, count)
        for i in range(count):
            copy[i] = keys[i]
        for i in range(count):
            place = 0
            for j in range(count):
                place += copy[j] < copy[i]
            keys[place] = copy[i]
        return
    gap = 1
    while 9 * gap < count:
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, count):
            key, j = keys[i], i
            while j >= gap and keys[j - gap] > key:
                keys[j] = keys[j - gap]
                j -= gap
            keys[j] = key
        gap //= 3


@compiled
def start_node(node: Pointer, count: int, rows: int, portable: int) -> tuple[Pointer, Pointer]:
    """Make a node with one cell of zeros. The caller fills in the candidates, and the degrees and columns returned."""
    offset = POINTS + 2 * count + 1
    node[COUNT], node[CELLS], node[BUILT], node[LENGTH] = count, 1, 1, offset + 1 + count * (1 + words_for(rows))
    node[offset - 1], node[offset], node[PORTABLE] = offset, rows, portable
    for i in range(offset + 1, node[LENGTH]):
        node[i] = 0
    return at(node, offset + 1), at(node, offset + 1 + count)


@compiled
def _cell(node: Pointer, index: int) -> Pointer:
    return at(node, node[POINTS + 2 * node[COUNT] + index])


@compiled
def _append_portably(
    source: Pointer,
    old_words: int,
    slots: Pointer,
    count: int,
    mask: int,
    plans: Pointer,
    target: Pointer,
    words: int,
    shift: int,
    spills: bool,
) -> None:
    """Add one word of each column. The last column fills any spare lanes, and comes to no harm by being done twice."""
    plan = plans[0], plans[LANES], plans[2 * LANES], plans[3 * LANES], plans[4 * LANES], plans[5 * LANES]
    for a in range(0, count, LANES):
        b, c, d = min(a + 1, count - 1), min(a + 2, count - 1), min(a + 3, count - 1)
        four = (
            source[slots[a] * old_words],
            source[slots[b] * old_words],
            source[slots[c] * old_words],
            source[slots[d] * old_words],
        )
        bits = pack_four(four, mask, plan)
        target[a * words] |= bits[0] << shift
        target[b * words] |= bits[1] << shift
        target[c * words] |= bits[2] << shift
        target[d * words] |= bits[3] << shift
        if spills:
            target[a * words + 1] = shift_down(bits[0], 64 - shift)
            target[b * words + 1] = shift_down(bits[1], 64 - shift)
            target[c * words + 1] = shift_down(bits[2], 64 - shift)
            target[d * words + 1] = shift_down(bits[3], 64 - shift)


@compiled
def _build_next_cell(node: Pointer) -> None:
    parent, pick, count, start = at(node, -node[PARENT]), node[PARENT_PICK], node[COUNT], node[LENGTH]
    slots, entry = at(node, POINTS + count), at(node, POINTS + 2 * count + node[BUILT])
    rows, whole, flip = entry[0] >> 32, _cell(parent, (entry[0] & _LOW) >> 1), -(entry[0] & 1)
    old, old_words = at(whole, 1 + parent[COUNT]), words_for(whole[0])
    degrees, new, words = at(node, start + 1), at(node, start + 1 + count), words_for(rows)
    entry[0], node[start] = start, rows
    node[LENGTH] += 1 + count * (1 + words)
    node[BUILT] += 1
    # Outside a cell every column is zero, so a flipped mask may select those places too.
    if old_words == 1:
        mask = old[pick] ^ flip
        for i in range(count):
            new[i] = bits = old[slots[i]] & mask  # packing would gain nothing
            degrees[i] = popcount(bits)
        return
    for i in range(count * words):
        new[i] = 0
    filled, plans = 0, at(node, node[LENGTH])
    for w in range(old_words):
        if filled >= rows:
            break
        if node[PORTABLE] and w % LANES == 0:
            make_plans(at(old, pick * old_words + w), flip, plans)
        mask, shift, source, target = old[pick * old_words + w] ^ flip, filled & 63, at(old, w), at(new, filled >> 6)
        if not mask:
            continue
        filled += popcount(mask)
        spills = shift + popcount(mask) > 64 and rows > filled & -64
        if node[PORTABLE]:
            _append_portably(source, old_words, slots, count, mask, at(plans, w % LANES), target, words, shift, spills)
        elif spills:
            for i in range(count):
                bits = pext(source[slots[i] * old_words], mask)
                target[i * words] |= bits << shift
                target[i * words + 1] = shift_down(bits, 64 - shift)
        else:
            for i in range(count):
                target[i * words] |= pext(source[slots[i] * old_words], mask) << shift
    for i in range(count):
        degrees[i] = overlap(at(new, i * words), at(new, i * words), words)


@compiled
def _quarters_suffice(both: int, degree: int, inside: int, outside: int, need: int) -> bool:
    """Two points cut a cell into quarters. One count, of the rows that hold both, gives the sizes of all four."""
    rest = degree - both
    return ((both - need) | (inside - need - both) | (rest - need) | (outside - need - rest)) >= 0


@compiled
def partners(node: Pointer, pick: int, missing: int, slots: Pointer) -> int:
    """List the slots before `pick` that may join it in a set of `missing` more points, and count them.

    Gives up, with the list unfinished, once fewer than `missing - 1` are left.
    """
    count, kept, need = node[COUNT], pick, 1 << (missing - 2)
    for j in range(pick):
        slots[j] = j
    for c in range(node[CELLS]):
        if c == node[BUILT]:
            _build_next_cell(node)
        cell = _cell(node, c)
        degrees, columns, words = at(cell, 1), at(cell, 1 + count), words_for(cell[0])
        inside, outside, column = degrees[pick], cell[0] - degrees[pick], at(columns, pick * words)
        tried, kept = kept, 0
        if words == 1:
            mask = column[0]
            for i in range(tried):
                slots[kept] = j = slots[i]
                kept += _quarters_suffice(popcount(mask & columns[j]), degrees[j], inside, outside, need)
        elif words == 2:
            low, high = column[0], column[1]
            for i in range(tried):
                slots[kept] = j = slots[i]
                both = popcount(low & columns[2 * j]) + popcount(high & columns[2 * j + 1])
                kept += _quarters_suffice(both, degrees[j], inside, outside, need)
        else:
            for i in range(tried):
                slots[kept] = j = slots[i]
                both = common_bits(column, at(columns, j * words), words)
                kept += _quarters_suffice(both, degrees[j], inside, outside, need)
        if kept < missing - 1:
            break
    return kept


@compiled
def rank(node: Pointer, pick: int, slots: Pointer, kept: int) -> None:
    """Order the partners of `pick` by the sum of 1/size over the quarters that they cut, the most even first.

    A point is only ever joined by earlier ones. So promising sets are met early, and the largest branches start
    from the most lopsided points, where they fail soonest. The floats affect nothing but the order.
    """
    for c in range(min(node[CELLS], _RANKING_CELLS)):
        cell = _cell(node, c)
        degrees, columns, words = at(cell, 1), at(cell, 1 + node[COUNT]), words_for(cell[0])
        inside, outside = degrees[pick], cell[0] - degrees[pick]
        for i in range(kept):
            j = slots[i] & _LOW
            both = overlap(at(columns, pick * words), at(columns, j * words), words)
            rest = degrees[j] - both
            within, without = float(both * (inside - both)), float(rest * (outside - rest))
            slots[i] += int((inside * without + outside * within) * (1 << 24) / (within * without)) << 32
    sort(slots, kept)
    for i in range(kept):
        slots[i] &= _LOW


@compiled
def split(node: Pointer, pick: int, slots: Pointer, kept: int, spread: int, sides: int) -> Pointer:
    """The child that chooses `pick`, without the cells more than `spread` times as large as its smallest.

    With one side, it keeps only the rows that hold `pick`. Leaving out a cell can admit a set, but never lose one.
    """
    child = at(node, node[LENGTH])
    for i in range(kept):
        child[POINTS + i], child[POINTS + kept + i] = node[POINTS + slots[i]], slots[i]
    halves, cells = at(child, POINTS + 2 * kept), sides * node[CELLS]
    for c in range(node[CELLS]):
        cell = _cell(node, c)
        halves[sides * c] = cell[1 + pick] << 32 | 2 * c
        if sides == 2:
            halves[2 * c + 1] = (cell[0] - cell[1 + pick]) << 32 | (2 * c + 1)
    sort(halves, cells)
    while halves[cells - 1] >> 32 > spread * (halves[0] >> 32):
        cells -= 1
    child[COUNT], child[CELLS], child[BUILT], child[LENGTH] = kept, cells, 0, POINTS + 2 * kept + cells
    child[PARENT], child[PARENT_PICK], child[PORTABLE] = node[LENGTH], pick, node[PORTABLE]
    return child
