/* Random Protege by hand, with the default rules and deck of simulate/games/protege.py.
 *
 * This is the limit that the engine is measured against. The rules and the deck are constants,
 * nothing is checked, nothing is hidden from the players, and only the result is recorded.
 */

#include <stdbool.h>
#include <stdint.h>

enum { TARGET = 20, COMPUTERS = 2, HAND_SIZE = 3, MAX_TURNS = 400, NAMES = 14, DECK_SIZE = 48 };
enum { UNFINISHED = -1 };

typedef enum { ADD, SUBTRACT, VIRUS, WORM, REBOOT, DEBUG, ANTIVIRUS, SMITH } Effect;
typedef struct { Effect effect; int amount, count; } Card;

static const Card CARDS[NAMES] = {
    {ADD, 1, 5},      {ADD, 2, 5},      {ADD, 3, 5},       {ADD, 4, 4},   {ADD, 5, 5},
    {SUBTRACT, 1, 2}, {SUBTRACT, 2, 2}, {SUBTRACT, 3, 2},  {VIRUS, 0, 3}, {WORM, 1, 3},
    {REBOOT, 0, 4},   {DEBUG, 0, 3},    {ANTIVIRUS, 0, 2}, {SMITH, 1, 3},
};
enum { VIRUS_CARD = 8, WORM_CARD, REBOOT_CARD, DEBUG_CARD, ANTIVIRUS_CARD, SMITH_CARD };

/* A set of names has a bit for each place in CARDS. */
typedef unsigned Names;
enum { LARGEST_ADD = 5, SUBTRACTS = 7 << LARGEST_ADD };

typedef struct { int size; uint8_t cards[DECK_SIZE]; } Pile;
typedef struct { int chips, smiths, worms; bool solved, has_virus, has_antivirus; } Computer;
typedef struct { Names names; uint8_t copies[NAMES]; } Hand;
typedef struct { Hand hand; Computer computers[COMPUTERS]; int solved; } Seat;
typedef struct { Pile deck, discards; Seat seats[2]; uint64_t random; } State;

/* From 0 to n - 1, by SplitMix64. The bias is at most n in 2^32. */
static int below(State *state, int n) {
    uint64_t bits = state->random += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return (int)(((bits ^ bits >> 31) >> 32) * (uint64_t)n >> 32);
}

static int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

static void put(Pile *pile, int card) { pile->cards[pile->size++] = (uint8_t)card; }

/* A pile's order does not matter, so the last card fills the gap. */
static int take(Pile *pile, int slot) {
    int card = pile->cards[slot];
    pile->cards[slot] = pile->cards[--pile->size];
    return card;
}

/* Taking a card at random is a shuffle that stops when the game does. */
static void draw(State *state, Seat *seat, int cards) {
    while (cards--) {
        if (!state->deck.size) {
            if (!state->discards.size) return;
            state->deck = state->discards;
            state->discards.size = 0;
        }
        int name = take(&state->deck, below(state, state->deck.size));
        seat->hand.copies[name]++;
        seat->hand.names |= 1u << name;
    }
}

static void remove_copy(Hand *hand, int name) {
    hand->names ^= (Names)(--hand->copies[name] == 0) << name;
}

static void set_chips(Seat *owner, Computer *computer, int chips) {
    computer->chips = clamp(chips, 0, TARGET);
    if (computer->chips == TARGET) {
        computer->solved = true;
        owner->solved++;
    }
}

static Seat *aimed_at(State *state, int player, Effect effect) {
    bool attacks = effect == SUBTRACT || effect == VIRUS || effect == WORM;
    return &state->seats[player ^ attacks];
}

static Names playable_by_owner(const Computer *computer) {
    Names adds = (1u << clamp(TARGET - computer->chips, 0, LARGEST_ADD)) - 1;
    Names running = adds | (computer->worms > 0) << DEBUG_CARD | 1 << SMITH_CARD;
    Names names = computer->has_virus ? 1 << REBOOT_CARD : running;
    return (names | !computer->has_antivirus << ANTIVIRUS_CARD) * !computer->solved;
}

static Names playable_by_rival(const Computer *computer) {
    Names infections = (1 << VIRUS_CARD | 1 << WORM_CARD) * !computer->has_antivirus;
    Names names = SUBTRACTS * (computer->chips > 0) | infections;
    return names * !(computer->solved | computer->has_virus);
}

/* A bit for each computer and each name that can be played on it, however many copies are held. */
static unsigned list_moves(const State *state, int player) {
    const Seat *own = &state->seats[player], *rival = &state->seats[1 - player];
    unsigned moves = 0;
    for (int place = 0; place < COMPUTERS; place++) {
        Names names = playable_by_owner(&own->computers[place]) |
                      playable_by_rival(&rival->computers[place]);
        moves |= (names & own->hand.names) << place * NAMES;
    }
    return moves;
}

static void cure_virus(State *state, Computer *computer) {
    if (computer->has_virus) put(&state->discards, VIRUS_CARD);
    computer->has_virus = false;
}

static void cure_worms(State *state, Computer *computer) {
    for (; computer->worms; computer->worms--) put(&state->discards, WORM_CARD);
}

static void apply(State *state, int player, int name, int place) {
    remove_copy(&state->seats[player].hand, name);
    const Card *card = &CARDS[name];
    Seat *owner = aimed_at(state, player, card->effect);
    Computer *computer = &owner->computers[place];
    switch (card->effect) { /* A card that returns from here stays on the computer. */
    case ADD: set_chips(owner, computer, computer->chips + card->amount); break;
    case SUBTRACT: set_chips(owner, computer, computer->chips - card->amount); break;
    case REBOOT: cure_virus(state, computer); break;
    case DEBUG: cure_worms(state, computer); break;
    case VIRUS: computer->has_virus = true; return;
    case WORM: computer->worms += card->amount; return;
    case SMITH: computer->smiths += card->amount; return;
    case ANTIVIRUS:
        cure_virus(state, computer);
        cure_worms(state, computer);
        computer->has_antivirus = true;
        return;
    }
    put(&state->discards, name);
}

static void take_turn(State *state, int player) {
    Seat *seat = &state->seats[player];
    for (Computer *one = seat->computers; one < seat->computers + COMPUTERS; one++)
        if (!one->solved && !one->has_virus)
            set_chips(seat, one, one->chips + one->smiths - one->worms);
    if (seat->solved == COMPUTERS) return;
    draw(state, seat, 1);
    unsigned moves = list_moves(state, player);
    if (moves) {
        for (int skip = below(state, __builtin_popcount(moves)); skip; skip--) moves &= moves - 1;
        int move = __builtin_ctz(moves);
        apply(state, player, move % NAMES, move / NAMES);
        return;
    }
    int thrown_in = 0;
    for (; seat->hand.names; thrown_in++) {
        int name = __builtin_ctz(seat->hand.names);
        remove_copy(&seat->hand, name);
        put(&state->discards, name);
    }
    draw(state, seat, thrown_in);
}

/* Fills in each game's winning seat, or UNFINISHED, and its turns. */
void play(int games, uint64_t seed, int32_t *winners, int32_t *turns) {
    Pile deck = {0};
    for (int name = 0; name < NAMES; name++)
        for (int copy = 0; copy < CARDS[name].count; copy++) put(&deck, name);
    for (int game = 0; game < games; game++) {
        State state = {.deck = deck, .random = seed};
        draw(&state, &state.seats[0], HAND_SIZE);
        draw(&state, &state.seats[1], HAND_SIZE);
        int winner = UNFINISHED, turn = 0;
        while (winner == UNFINISHED && turn < MAX_TURNS) {
            int player = turn++ % 2;
            take_turn(&state, player);
            if (state.seats[player].solved == COMPUTERS) winner = player;
        }
        winners[game] = winner;
        turns[game] = turn;
        seed = state.random;
    }
}
