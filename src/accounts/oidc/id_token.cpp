#include "accounts/oidc/id_token.hpp"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <boost/json/parse.hpp>

#include <memory>

#include "base/crypto.hpp"
#include "base/text.hpp"

namespace curto {
namespace {

namespace json = boost::json;

constexpr auto kClockSkew = std::chrono::minutes(2);

template <typename T>
std::unique_ptr<T, void (*)(T*)> owned(T* object, void (*release)(T*)) {
  return {object, release};
}

const unsigned char* raw(std::string_view bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }

std::string bytes_in(const json::value& jwk, std::string_view name) {
  return from_base64(text_in(jwk, name)).value_or("");
}

auto to_number(std::string_view bytes) {
  return owned(BN_bin2bn(raw(bytes), static_cast<int>(bytes.size()), nullptr), BN_free);
}

// `numbers` are the parts of a public key of this `type`.
bool verify(const char* type, OSSL_PARAM_BLD* numbers, std::string_view message, std::string_view signature) {
  const auto parameters = owned(OSSL_PARAM_BLD_to_param(numbers), OSSL_PARAM_free);
  const auto context = owned(EVP_PKEY_CTX_new_from_name(nullptr, type, nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY* made = nullptr;
  if (EVP_PKEY_fromdata_init(context.get()) == 1) {
    EVP_PKEY_fromdata(context.get(), &made, EVP_PKEY_PUBLIC_KEY, parameters.get());
  }
  const auto key = owned(made, EVP_PKEY_free);
  const auto digest = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  return key && EVP_DigestVerifyInit(digest.get(), nullptr, EVP_sha256(), nullptr, key.get()) == 1 &&
         EVP_DigestVerify(digest.get(), raw(signature), signature.size(), raw(message), message.size()) == 1;
}

bool signed_with_rs256(const json::value& jwk, std::string_view message, std::string_view signature) {
  if (text_in(jwk, "kty") != "RSA") return false;
  const auto modulus = to_number(bytes_in(jwk, "n"));
  const auto exponent = to_number(bytes_in(jwk, "e"));
  const auto numbers = owned(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  OSSL_PARAM_BLD_push_BN(numbers.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
  OSSL_PARAM_BLD_push_BN(numbers.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
  return verify("RSA", numbers.get(), message, signature);
}

bool signed_with_es256(const json::value& jwk, std::string_view message, std::string_view signature) {
  constexpr std::size_t kHalf = 32;
  if (text_in(jwk, "kty") != "EC" || text_in(jwk, "crv") != "P-256" || signature.size() != 2 * kHalf) return false;
  const std::string point = char{POINT_CONVERSION_UNCOMPRESSED} + bytes_in(jwk, "x") + bytes_in(jwk, "y");
  const auto numbers = owned(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  OSSL_PARAM_BLD_push_utf8_string(numbers.get(), OSSL_PKEY_PARAM_GROUP_NAME, "P-256", 0);
  OSSL_PARAM_BLD_push_octet_string(numbers.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(), point.size());

  // A token has the signature's two numbers side by side, and OpenSSL wants them in DER.
  const auto pair = owned(ECDSA_SIG_new(), ECDSA_SIG_free);
  ECDSA_SIG_set0(pair.get(), to_number(signature.substr(0, kHalf)).release(),
                 to_number(signature.substr(kHalf)).release());
  std::string der(i2d_ECDSA_SIG(pair.get(), nullptr), '\0');
  auto* out = reinterpret_cast<unsigned char*>(der.data());
  i2d_ECDSA_SIG(pair.get(), &out);
  return verify("EC", numbers.get(), message, der);
}

json::value decode(std::string_view part) {
  boost::system::error_code unreadable;
  return json::parse(from_base64(part).value_or(""), unreadable);
}

const json::value* member(const json::value& value, std::string_view name) {
  return value.is_object() ? value.get_object().if_contains(name) : nullptr;
}

bool is_for(const json::value& claims, std::string_view client_id) {
  const json::value* const audience = member(claims, "aud");
  const json::value client(client_id);
  if (audience == nullptr || (member(claims, "azp") != nullptr && text_in(claims, "azp") != client_id)) return false;
  return audience->is_array() ? std::ranges::count(audience->get_array(), client) > 0 : *audience == client;
}

}  // namespace

std::string_view text_in(const json::value& value, std::string_view name) {
  const json::value* const found = member(value, name);
  return found != nullptr && found->is_string() ? std::string_view(found->get_string()) : std::string_view{};
}

Result<json::value> verify_id_token(std::string_view token, const json::value& jwks,
                                    const IdTokenExpectations& expected) {
  std::string_view rest = token;
  const json::value header = decode(take_until(rest, '.'));
  json::value claims = decode(take_until(rest, '.'));
  const std::string signature = from_base64(rest).value_or("");
  const std::string_view algorithm = text_in(header, "alg");
  if (algorithm != "RS256" && algorithm != "ES256")
    return forbidden("The ID token is signed with neither RS256 nor ES256.");
  const auto signed_by = algorithm == "RS256" ? signed_with_rs256 : signed_with_es256;

  const json::value* const keys = member(jwks, "keys");
  const auto has_signed = [&](const json::value& key) {
    return signed_by(key, token.substr(0, token.rfind('.')), signature);
  };
  if (keys == nullptr || !keys->is_array() || !std::ranges::any_of(keys->get_array(), has_signed)) {
    return forbidden("No key of the provider's signed the ID token.");
  }
  if (text_in(claims, "iss") != expected.issuer) return forbidden("The ID token is from another issuer.");
  if (!is_for(claims, expected.client_id)) return forbidden("The ID token is for another client.");
  if (text_in(claims, "nonce") != expected.nonce) return forbidden("The ID token is for another login.");
  const json::value* const expiry = member(claims, "exp");
  if (expiry == nullptr || !expiry->is_number() ||
      expiry->to_number<double>() * 1000 <= static_cast<double>(to_millis(expected.now - kClockSkew))) {
    return forbidden("The ID token has expired.");
  }
  if (text_in(claims, "sub").empty()) return forbidden("The ID token has no subject.");
  return claims;
}

}  // namespace curto
