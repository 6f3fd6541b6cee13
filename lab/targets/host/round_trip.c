#include "round_trip.h"
#include "../../harness/harness.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#define SECOND 1000000000ull
#define TRIPS_SECONDS 5
#define LONG_RUN_POINTS 60
#define ASSOCIATED_SIZE 16
#define TOPIC_FIELD 3 /* a length and one letter */

enum { CONNECT = 0x10, PUBLISH = 0x30, SUBSCRIBE = 0x82 };

/* Each end subscribes to the topic that is its name. */
static struct {
  uint8_t name;
  int socket;
} ends[2] = {{'a', -1}, {'b', -1}};

static uint8_t body[TOPIC_FIELD + LAB_LARGEST + LAB_LONGEST_TAG], key_and_nonce[32];

uint64_t nanoseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

static void require(bool holds, const char *failure) {
  if (holds) return;
  fprintf(stderr, "%s\n", failure);
  exit(1);
}

static void send_packet(int socket, uint8_t type, const uint8_t *bytes, size_t size) {
  uint8_t packet[3 + sizeof body] = {type, (uint8_t)(size % 128 | (size < 128 ? 0 : 128)),
                                     (uint8_t)(size / 128)};
  size_t header = size < 128 ? 2 : 3;
  memcpy(packet + header, bytes, size);
  require(write(socket, packet, header + size) == (ssize_t)(header + size), "The broker took no more.");
}

static void receive_exactly(int socket, uint8_t *bytes, size_t size) {
  require(recv(socket, bytes, size, MSG_WAITALL) == (ssize_t)size, "The broker did not answer.");
}

static void receive_packet(int socket) {
  uint8_t header[3] = {0};
  receive_exactly(socket, header, 2);
  if (header[1] >= 128) receive_exactly(socket, header + 2, 1);
  size_t size = header[1] % 128u + header[2] * 128u;
  require(size <= sizeof body, "The broker sent too much.");
  receive_exactly(socket, body, size);
}

void connect_both_ends(uint16_t port) {
  struct sockaddr_in broker = {.sin_family = AF_INET, .sin_port = htons(port)};
  broker.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  for (size_t i = 0; i < 2; i++) {
    int opened = ends[i].socket = socket(AF_INET, SOCK_STREAM, 0), yes = 1;
    setsockopt(opened, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    setsockopt(opened, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 30}, sizeof(struct timeval));
    require(connect(opened, (struct sockaddr *)&broker, sizeof broker) == 0, "The broker cannot be reached.");
    const uint8_t hello[] = {0, 4, 'M', 'Q', 'T', 'T', 4, 2, 0, 0, 0, 1, ends[i].name};
    const uint8_t subscription[] = {0, 1, 0, 1, ends[i].name, 0};
    send_packet(opened, CONNECT, hello, sizeof hello);
    receive_packet(opened);
    require(body[1] == 0, "The broker refused the connection.");
    send_packet(opened, SUBSCRIBE, subscription, sizeof subscription);
    receive_packet(opened);
  }
  lab_fill(key_and_nonce, sizeof key_and_nonce, 1);
  lab_fill(lab_buffer, LAB_LARGEST, 0);
}

static void round_trip(const lab_algorithm *algorithm, size_t size) {
  uint8_t *arrived = lab_buffer + LAB_LARGEST;
  for (size_t from = 0; from < 2; from++) {
    lab_message message = {key_and_nonce, key_and_nonce, ASSOCIATED_SIZE, from ? arrived : lab_buffer, size};
    body[0] = 0, body[1] = 1, body[2] = ends[!from].name;
    algorithm->seal(body + TOPIC_FIELD, &message);
    send_packet(ends[from].socket, PUBLISH, body, TOPIC_FIELD + size + algorithm->tag_size);
    receive_packet(ends[!from].socket);
    message.input = body + TOPIC_FIELD;
    require(algorithm->open(arrived, &message), "A message did not open.");
  }
  require(memcmp(arrived, lab_buffer, size) == 0, "A message came back changed.");
}

static const lab_algorithm *keyed(const lab_entry *entry) {
  if (entry->algorithm->set_key) entry->algorithm->set_key(key_and_nonce);
  return entry->algorithm;
}

void time_round_trips(int trips, const size_t *sizes, size_t size_count) {
  uint64_t warm = nanoseconds(CLOCK_MONOTONIC) + SECOND / 2, deadline = warm + TRIPS_SECONDS * SECOND;
  while (nanoseconds(CLOCK_MONOTONIC) < warm) round_trip(keyed(lab_entries), sizes[0]);
  for (int trip = 0; trip < trips && (trip < 2 || nanoseconds(CLOCK_MONOTONIC) < deadline); trip++) {
    for (size_t s = 0; s < size_count; s++) {
      for (size_t i = 0; i < lab_entry_count; i++) {
        /* Each round starts elsewhere, so that no algorithm always follows a change of size. */
        const lab_entry *entry = &lab_entries[(i + (size_t)trip) % lab_entry_count];
        const lab_algorithm *algorithm = keyed(entry);
        uint64_t start = nanoseconds(CLOCK_MONOTONIC);
        round_trip(algorithm, sizes[s]);
        printf("sample %s trip %zu 1 %.0f\n", entry->name, sizes[s],
               (double)(nanoseconds(CLOCK_MONOTONIC) - start));
      }
    }
  }
}

static long resident_kilobytes(void) {
  long pages = 0;
  FILE *status = fopen("/proc/self/statm", "r");
  if (!status) { /* macOS, which gives the peak, in bytes */
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
  }
  require(fscanf(status, "%*d %ld", &pages) == 1, "The memory in use cannot be read.");
  fclose(status);
  return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

void run_long(int seconds, size_t size) {
  for (size_t i = 0; i < lab_entry_count; i++) {
    const lab_algorithm *algorithm = keyed(&lab_entries[i]);
    uint64_t start = nanoseconds(CLOCK_MONOTONIC), cpu_start = nanoseconds(CLOCK_PROCESS_CPUTIME_ID),
             elapsed = 0;
    for (uint64_t point = 1, trips = 0; point <= LONG_RUN_POINTS; point++) {
      do {
        round_trip(algorithm, size);
        trips++;
        elapsed = nanoseconds(CLOCK_MONOTONIC) - start;
      } while (elapsed < point * (uint64_t)seconds * SECOND / LONG_RUN_POINTS);
      printf("load %s %.3f %.0f %ld %.0f\n", lab_entries[i].name, (double)elapsed / 1e6,
             (double)(nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_start) / 1e3, resident_kilobytes(),
             (double)trips);
      fflush(stdout);
    }
  }
}
