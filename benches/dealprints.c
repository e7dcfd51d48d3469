/* The plain way to count deals of four hands and four suits of N: nine bounded loops, one thread.
 * peers.py compiles it and times it beside cardtally. */
#include <stdint.h>
#include <stdio.h>

enum { N = 20, UNIQUE = 5 };

/* A suit's weight by its lengths in the first three hands. */
static uint64_t weight[N + 1][N + 1][N + 1];

static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }

static uint64_t place(int cards, int a, int b, int c, int d) {
    if (a < 0 || b < 0 || c < 0 || d < 0) return 0;
    if (cards == 0) return 1;
    return place(cards - 1, a - 1, b, c, d) + place(cards - 1, a, b - 1, c, d) +
           place(cards - 1, a, b, c - 1, d) + place(cards - 1, a, b, c, d - 1);
}

/* Each split a, b, c of a suit that fits the room p, q, r, s. */
#define SPLITS(a, b, c, p, q, r, s)                                \
    for (int a = max(0, N - q - r - s); a <= min(p, N); a++)       \
        for (int b = max(0, N - a - r - s); b <= min(q, N - a); b++) \
            for (int c = max(0, N - a - b - s); c <= min(r, N - a - b); c++)

int main(void) {
    SPLITS(a, b, c, N, N, N, N) weight[a][b][c] = place(UNIQUE, a, b, c, N - a - b - c);

    unsigned __int128 count = 0;
    SPLITS(a, b, c, N, N, N, N) {
        int p = N - a, q = N - b, r = N - c, s = a + b + c;
        SPLITS(d, e, f, p, q, r, s) {
            int t = p - d, u = q - e, v = r - f, w = s - (N - d - e - f);
            uint64_t two = weight[a][b][c] * weight[d][e][f], sum = 0;
            SPLITS(g, h, i, t, u, v, w) sum += two * weight[g][h][i] * weight[t - g][u - h][v - i];
            count += sum;
        }
    }
    const uint64_t billion_squared = 1000000000000000000;
    printf("%llu%018llu\n", (unsigned long long)(count / billion_squared),
           (unsigned long long)(count % billion_squared));
    return 0;
}
