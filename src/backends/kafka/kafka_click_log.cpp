#include "backends/kafka/kafka_click_log.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

#include "backends/kafka/librdkafka.hpp"
#include "base/log.hpp"
#include "base/text.hpp"

namespace curto {
namespace {

using Properties = std::map<std::string, std::string>;

struct Destroy {
  void operator()(rd_kafka_conf_t* conf) const { rd_kafka_conf_destroy(conf); }
  void operator()(rd_kafka_message_t* message) const { rd_kafka_message_destroy(message); }
  void operator()(rd_kafka_t* client) const { rd_kafka_destroy(client); }
};
template <typename T>
using Owned = std::unique_ptr<T, Destroy>;

Error failure(std::string cause) { return unavailable("The service cannot use Kafka.", std::move(cause)); }

void write_log(const rd_kafka_t* /*client*/, int /*level*/, const char* /*facility*/, const char* line) {
  static log::Throttle throttle;
  if (throttle.due()) log::warning("Kafka: {}", line);
}

// The client's opaque pointer is where the producer keeps the last error of a delivery.
void note_delivery(rd_kafka_t* /*client*/, const rd_kafka_message_t* message, void* opaque) {
  if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) *static_cast<rd_kafka_resp_err_t*>(opaque) = message->err;
}

Result<Owned<rd_kafka_conf_t>> configure(const Properties& properties) {
  Owned<rd_kafka_conf_t> conf(rd_kafka_conf_new());
  rd_kafka_conf_set_log_cb(conf.get(), write_log);
  for (const auto& [name, value] : properties) {
    if (rd_kafka_conf_set(conf.get(), name.c_str(), value.c_str(), nullptr, 0) != RD_KAFKA_CONF_OK) {
      // Not the library's message, which would repeat a password.
      return invalid("clicks.log",
                     fmt::format("clicks.log has the Kafka property {}, which is unknown or has a bad value.", name));
    }
  }
  return conf;
}

class KafkaClickLog final : public ClickLog {
 public:
  KafkaClickLog(std::string topic, Properties properties)
      : topic_(std::move(topic)), properties_(std::move(properties)) {}

  Status append(std::span<const std::string> batches) override {
    if (!producer_) {
      // Batches carry their own IDs, so Kafka's idempotence is not needed, nor are its fatal errors.
      Status status =
          start(RD_KAFKA_PRODUCER, {{"acks", "all"}, {"message.timeout.ms", "5000"}, {"linger.ms", "1"}}, producer_);
      if (!status) return status;
    }
    delivery_error_ = RD_KAFKA_RESP_ERR_NO_ERROR;
    for (const std::string& batch : batches) {
      std::array<rd_kafka_vu_t, 3> fields{{{RD_KAFKA_VTYPE_TOPIC}, {RD_KAFKA_VTYPE_VALUE}, {RD_KAFKA_VTYPE_MSGFLAGS}}};
      fields[0].u.cstr = topic_.c_str();
      fields[1].u.mem = {const_cast<char*>(batch.data()), batch.size()};
      fields[2].u.i = RD_KAFKA_MSG_F_COPY;
      if (rd_kafka_error_t* const error = rd_kafka_produceva(producer_.get(), fields.data(), fields.size())) {
        delivery_error_ = rd_kafka_error_code(error);
        rd_kafka_error_destroy(error);
      }
    }
    // Every message is delivered or timed out in the end.
    rd_kafka_flush(producer_.get(), -1);
    if (delivery_error_ != RD_KAFKA_RESP_ERR_NO_ERROR) return failure(rd_kafka_err2str(delivery_error_));
    return {};
  }

  Result<std::vector<std::string>> take(std::size_t bytes) override {
    if (!consumer_) {
      if (const Status status = join_group(); !status) return status.error();
    }
    std::vector<std::string> batches;
    for (std::size_t size = 0; size < bytes && batches.size() < kMostBatchesTaken;) {
      const Owned<rd_kafka_message_t> message(rd_kafka_consumer_poll(consumer_.get(), 0));
      if (!message) break;
      if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR) {
        size += batches.emplace_back(static_cast<const char*>(message->payload), message->len).size();
      } else if (batches.empty()) {
        Error error = failure(rd_kafka_message_errstr(message.get()));
        if (message->err == RD_KAFKA_RESP_ERR__FATAL) consumer_.reset();
        return error;
      }
    }
    return batches;
  }

  Status acknowledge() override {
    if (!consumer_) return {};
    // It does not wait for the answer: a commit that is lost only has its batches delivered again.
    const rd_kafka_resp_err_t error = rd_kafka_commit(consumer_.get(), nullptr, 1);
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR) return failure(rd_kafka_err2str(error));
    return {};
  }

 private:
  // The URL's properties win over `defaults`.
  Status start(rd_kafka_type_t type, Properties defaults, Owned<rd_kafka_t>& client) {
    for (const auto& [name, value] : properties_) defaults[name] = value;
    // Below this are the warnings that a producer ignores a consumer's properties, and the other way round.
    defaults.emplace("log_level", "3");
    Result<Owned<rd_kafka_conf_t>> conf = configure(defaults);
    if (!conf) return conf.error();
    rd_kafka_conf_set_opaque(conf->get(), &delivery_error_);
    rd_kafka_conf_set_dr_msg_cb(conf->get(), note_delivery);
    std::array<char, 256> cause{};
    client.reset(rd_kafka_new(type, conf->get(), cause.data(), cause.size()));
    if (!client) return failure(cause.data());
    // The client owns it now.
    std::ignore = conf->release();
    return {};
  }

  Status join_group() {
    Status status = start(RD_KAFKA_CONSUMER,
                          {{"group.id", topic_ + "-workers"},
                           {"enable.auto.commit", "false"},
                           {"auto.offset.reset", "earliest"},
                           {"allow.auto.create.topics", "true"},
                           {"session.timeout.ms", "10000"},
                           {"fetch.wait.max.ms", "100"},
                           {"queued.max.messages.kbytes", "4096"}},
                          consumer_);
    if (!status) return status;
    rd_kafka_poll_set_consumer(consumer_.get());
    rd_kafka_topic_partition_list_t* const topics = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_list_add(topics, topic_.c_str(), RD_KAFKA_PARTITION_UA);
    const rd_kafka_resp_err_t error = rd_kafka_subscribe(consumer_.get(), topics);
    rd_kafka_topic_partition_list_destroy(topics);
    if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return {};
    consumer_.reset();
    return failure(rd_kafka_err2str(error));
  }

  std::string topic_;
  Properties properties_;
  rd_kafka_resp_err_t delivery_error_ = RD_KAFKA_RESP_ERR_NO_ERROR;
  Owned<rd_kafka_t> producer_;
  Owned<rd_kafka_t> consumer_;
};

}  // namespace

Result<std::unique_ptr<ClickLog>> open_kafka_click_log(std::string_view url) {
  std::string_view query = url.substr(std::string_view("kafka://").size());
  std::string_view topic = take_until(query, '?');
  const std::string_view brokers = take_until(topic, '/');
  // The topic has no default, since two installs on one would take each other's clicks.
  if (brokers.empty() || topic.empty() || brokers.find('@') != std::string_view::npos) {
    return invalid("clicks.log",
                   "clicks.log must name Kafka's brokers and a topic, as in kafka://host:9092,other:9092/topic.");
  }
  Properties properties{{"bootstrap.servers", std::string(brokers)}, {"client.id", "curto"}};
  for (std::string_view value : split_list(query, '&')) {
    const std::string name(take_until(value, '='));
    properties[name] = percent_decode(value);
  }
  if (const auto conf = configure(properties); !conf) return conf.error();
  return std::unique_ptr<ClickLog>(std::make_unique<KafkaClickLog>(std::string(topic), std::move(properties)));
}

}  // namespace curto
