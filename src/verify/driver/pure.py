"""What may run during a render: code whose result depends only on its arguments, the profile and the tree."""

from __future__ import annotations

from typing import Any

_FUNCTIONS = {
    "config": "get option items merge manage_mode valid_fileproto backup_mode",
    "cp": "list_master list_master_dirs list_states",
    "defaults": "get merge deepcopy update",
    "file": "basename dirname join normpath",
    "grains": "get fetch item items ls has_value filter_by equals",
    "hashutil": "digest base64_b64encode base64_b64decode base64_encodestring base64_decodestring"
    " md5_digest sha256_digest sha512_digest hmac_signature hmac_compute",
    "log": "debug info warning error critical exception",
    "match": "compound glob pcre list grain grain_pcre pillar pillar_pcre ipcidr filter_by search_by ifelse",
    "network": "calc_net convert_cidr ip_in_subnet is_loopback is_private reverse_ip",
    "pillar": "get fetch item raw keys filter_by",
    "random": "hash seed",
    "slsutil": "update merge merge_all serialize deserialize banner boolstr"
    " file_exists dir_exists path_exists findup",
    "test": "true false echo version raise_exception",
}
FUNCTIONS = {f"{module}.{name}" for module, names in _FUNCTIONS.items() for name in names.split()}

# These take a path or a URL, and are pure only when it lies in the tree.
FETCHERS = {"cp.get_file_str", "slsutil.renderer"}

FILTERS = set(
    """
    append_dict_key_value avg base64_decode base64_encode check_whitelist_blacklist compare_dicts
    compare_lists contains_whitespace difference exactly_n_true exactly_one_true extend_dict_key_value
    filter_by_networks flatten from_entries hmac hmac_compute human_to_bytes indent intersect ip_host ipaddr
    ipv4 ipv6 ipwrap is_hex is_ip is_ipv4 is_ipv6 is_iter is_list json_decode_dict json_decode_list
    json_encode_dict json_encode_list json_query mac_str_to_bytes max md5 method_call min mysql_to_dict
    network_hosts network_size path_join quote regex_escape regex_match regex_replace regex_search sequence
    set_dict_key_value sha1 sha256 sha512 skip sorted_ignorecase str_to_num substring_in_list
    symmetric_difference to_bool to_bytes to_camelcase to_entries to_num to_snake_case tojson traverse union
    unique update_dict_key_value uuid yaml_dquote yaml_encode yaml_squote
    """.split()
)

RENDERERS = {"jinja", "yaml", "yamlex", "json", "json5", "hjson", "toml", "msgpack", "stateconf"}

# These run a program or ask a service. Left out of the pipe, they leave the ciphertext as it is.
DECRYPTERS = {"gpg", "nacl", "pass", "aws_kms"}

# A profile may come with the tree, so it cannot set what loads or runs code.
SETTINGS = {
    "jinja_env",
    "jinja_sls_env",
    "nodegroups",
    "pillar_includes_override_sls",
    "pillar_merge_lists",
    "pillar_raise_on_missing",
    "pillar_source_merging_strategy",
    "renderer",
    "state_auto_order",
}


def is_pure(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    if name in FETCHERS:
        path = args[0] if args else kwargs.get("path")
        return path is None or str(path).startswith("salt://")
    return name in FUNCTIONS
