// Runs commands on the board for the recording machine, over the serial port (see link.py).
// Unlike sshd it costs next to no cycles, and leaves the Ethernet to the study.
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

enum { SLOTS = 32, MOST_WORDS = 256, SERIAL_IN = 0, SERIAL_OUT = 1 };

struct header {
    uint8_t kind, slot;
    uint16_t length;
};

static struct {
    pid_t pid;
    int input;
} commands[SLOTS];

// Each slot's standard output and error, and then the serial port.
static struct pollfd watched[2 * SLOTS + 1];
static char payload[UINT16_MAX + 1];

static void receive(void *into, size_t length) {
    for (ssize_t got; length; into = (char *)into + got, length -= (size_t)got)
        if ((got = read(SERIAL_IN, into, length)) <= 0)
            exit(1);
}

static void send(char kind, int slot, const void *data, size_t length) {
    struct header header = {(uint8_t)kind, (uint8_t)slot, (uint16_t)length};
    if (write(SERIAL_OUT, &header, sizeof header) < 0 || write(SERIAL_OUT, data, length) < 0)
        exit(1);
}

// The payload holds NAME=VALUE words and then the command, each ended by a zero.
static _Noreturn void become_command(size_t length) {
    char *words[MOST_WORDS + 1] = {0};
    size_t count = 0;
    for (char *word = payload; word < payload + length; word += strlen(word) + 1) {
        if (!count && strchr(word, '='))
            putenv(word);
        else if (count < MOST_WORDS)
            words[count++] = word;
    }
    signal(SIGPIPE, SIG_DFL);
    setsid();
    execvp(words[0], words);
    perror(words[0]);
    _exit(127);
}

static void start(int slot, size_t length) {
    int in[2], out[2], err[2];
    if (pipe2(in, O_CLOEXEC) || pipe2(out, O_CLOEXEC) || pipe2(err, O_CLOEXEC))
        exit(1);
    if ((commands[slot].pid = fork()) == 0) {
        dup2(in[0], 0), dup2(out[1], 1), dup2(err[1], 2);
        become_command(length);
    }
    close(in[0]), close(out[1]), close(err[1]);
    commands[slot].input = in[1];
    watched[2 * slot].fd = out[0];
    watched[2 * slot + 1].fd = err[0];
}

static void close_input(int slot) {
    close(commands[slot].input);
    commands[slot].input = -1;
}

static void obey(void) {
    struct header asked;
    receive(&asked, sizeof asked);
    receive(payload, asked.length);
    if (asked.kind == 'S') {
        start(asked.slot, asked.length);
    } else if (asked.kind == 'T') {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        double seconds = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
        send('T', 0, &seconds, sizeof seconds);
    } else if (!commands[asked.slot].pid) {
        return;
    } else if (asked.kind == 'K') {
        kill(-commands[asked.slot].pid, SIGKILL);
    } else if (!asked.length || write(commands[asked.slot].input, payload, asked.length) < 0) {
        close_input(asked.slot);
    }
}

// A command has ended once both of its outputs have.
static void pass_on(int stream) {
    int slot = stream / 2, status;
    ssize_t got = read(watched[stream].fd, payload, 4096);
    if (got > 0)
        return send(stream % 2 ? 'E' : 'O', slot, payload, (size_t)got);
    close(watched[stream].fd);
    watched[stream].fd = -1;
    if (watched[stream ^ 1].fd < 0) {
        waitpid(commands[slot].pid, &status, 0);
        uint8_t code = (uint8_t)(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
        commands[slot].pid = 0;
        close_input(slot);
        send('X', slot, &code, 1);
    }
}

int main(void) {
    struct termios raw;
    tcgetattr(SERIAL_IN, &raw);
    cfmakeraw(&raw);
    // QEMU paces the port's receive time-outs by its speed.
    cfsetspeed(&raw, B1500000);
    tcsetattr(SERIAL_IN, TCSADRAIN, &raw);
    signal(SIGPIPE, SIG_IGN);
    // A line of output must leave at once, since it may mark where a count begins.
    sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &(struct sched_param){1});
    for (int stream = 0; stream <= 2 * SLOTS; stream++)
        watched[stream] = (struct pollfd){stream < 2 * SLOTS ? -1 : SERIAL_IN, POLLIN, 0};
    dprintf(SERIAL_OUT, "agent ready\n");
    while (poll(watched, 2 * SLOTS + 1, -1) > 0) {
        for (int stream = 0; stream < 2 * SLOTS; stream++)
            if (watched[stream].revents)
                pass_on(stream);
        if (watched[2 * SLOTS].revents)
            obey();
    }
    return 1;
}
