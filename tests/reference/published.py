"""SHA-256 digests of known answers: of liboqs, awslabs and the HQC and LEDAcrypt teams."""

# Of whole files of 100 records, by scheme, level and version.
FILES = {
    ("bike", 1, "4.1"): "9a0c3835ceb8749f4b562a528a2df48942f3c8c25b308dcf1111b180e7d0e8ee",
    ("bike", 1, "4.2"): "4dff99636b039e48f62c54777054b75dd7b8c126a8cdbf11163f6e1cba2ee1d8",
    ("bike", 3, "4.1"): "ed48706d0e9b4913356a83f384582e17e7e4a2c1df909e2b1262285bee60ee01",
    ("bike", 3, "4.2"): "7c830acc16ebc05e3f7873803f33ad1e196887923e179a623d1edc616a0ec802",
    ("bike", 5, "4.1"): "46a609b54f4e8e52259b789b69535ad0f4c69c4a80a13cb90076a932234958eb",
    ("bike", 5, "4.2"): "c564f5e35712d282006cb6b462fd11d4c69e2f3f74f85b8c37fe8bf6812e579f",
    ("hqc", 1, "2024-10"): "2be3afb1efb98ce58d719e19824f1a1fcb53fedb6ca8e16bc34afa53ac0528c0",
    ("hqc", 1, "5.1"): "c3f6ce304a00685e3aa356ef7cd81dbb35d985a1ff7123610bed9582e3638c1e",
    ("hqc", 3, "2024-10"): "a77dd028b01a6554eebe5530fbccf4891e788c50a7efae9156e7ebc01bbea20a",
    ("hqc", 3, "5.1"): "7dcb2b670d1e108c0d7dc0c88b466c63c121de5ac4f96fd2e868c7040065a4ff",
    ("hqc", 5, "2024-10"): "a63d941b042b3992dc9d19f9b901548bfcd7e5b9cb92bb87724ccfbbabee8917",
    ("hqc", 5, "5.1"): "e5066df4ec3dbe012d60a4a66ce5e0c2f1996d11af8a8eb66333f15b51095edb",
}

# In liboqs' way, by scheme, level, version and the number of records.
RECORDS = {
    ("bike", 1, "4.1", 1): "4522828b3948f55b25768950644837dc3903a384e4d25c29296d6daef2f4f038",
    ("bike", 1, "5.1", 1): "404a5504e7a13f18fa55a28fe6707329892f6e50201e6e965d9b724158026a34",
    ("bike", 1, "5.1", 100): "c1021bcf36875170f5102b3d3e31282ef2176c9306d4992ffd43bb1b09de48d1",
    ("bike", 3, "4.1", 1): "5cdb64e60c05d3c5873b78f485c2563d451220452671ae307a443d6c828ae1fa",
    ("bike", 3, "5.1", 1): "b393f15a2ba851fa55caaa1792b844d7ee7d7b358e7c450973df680c01c4db9a",
    ("bike", 3, "5.1", 100): "2b331fa24654efcd91b58df082e91f62835a378bd5fd92af5e0811445abbb8ca",
    ("bike", 5, "5.1", 1): "885fbb436472d61c4eaac3a616272ebee29accc0cf60dc7205bee06477d13905",
    ("bike", 5, "5.1", 100): "a94692ee958a57c0de7f098a5b7d982abb590a9e613d221836558df0e9e36e2a",
    ("hqc", 1, "2023-04", 1): "74290ad7a789c01aa92cd7f72f1b5ba5fa30a58294cdf2df52b9c76c3aafba3b",
    ("hqc", 1, "2023-04", 100): "2d566f0a27438a882b962396ececda27438cbb63f3e21a0d033c6b425f86a116",
    ("hqc", 1, "2026-02", 1): "0f1f4fd014b32492ec6490d2ad9e9f75ccc0c2b27d72f34918c7f73f9698c2e4",
    ("hqc", 1, "2026-02", 100): "b3389b12e932373de55a14223acf2c7e67dddcf4df46a133bd3724fe0460b4d1",
    ("hqc", 1, "5.1", 1): "e06a2111c37e22b4fe7268f99f7e10df7dec755326800da19a5b4a4fc513ee62",
    ("hqc", 3, "2023-04", 1): "771c5e421c4eea951850d5883e2329c40783a3c0f363d8dc8e1be7c4026d1ab7",
    ("hqc", 3, "2023-04", 100): "1b0137144f718965ab467d77636f7ea6f7a3bc7f10fd10452be39ee740cbbc83",
    ("hqc", 3, "2026-02", 1): "b88d4cfe517446854b5d3c85e6602518a526c5eb95571348ce4ab5915faa05b6",
    ("hqc", 3, "2026-02", 100): "afe6382bfec5426317ca6c986731433fafb95bc08cc6d0b273c3736fcd8b3205",
    ("hqc", 3, "5.1", 1): "20f8ae4ba7c449b6e1941df1efb3e8659dcff1cfedbae0c1287fef1ce79de3b2",
    ("hqc", 5, "2023-04", 1): "e89c520e1ac615ecf6923f211569177c536a89bf94bebf85bb263528282092c4",
    ("hqc", 5, "2023-04", 100): "c13dcd7fa9ec891ee3dd29378467bc160ca3fb2a786d1ce6b8912232a6fde81e",
    ("hqc", 5, "2026-02", 1): "87bf16803c53f3add0004097b8aa924053d9cd2c5fffc443fe3742ee3254428b",
    ("hqc", 5, "2026-02", 100): "8eda7cc337fb4c279f0c1199ececb142406735449faed24a9047b38956de7805",
    ("hqc", 5, "5.1", 1): "80fddaba6f95e1ed6ca1b155e5808fee6da1fafdff8d442af8155f548c833c71",
}

# Of the whole file; then the starts of the digests of record 0's pk, sk and ct, and of its ss.
LEDA = {
    "category1-n2-ephemeral": (
        "0f46db7745217f6d1ef5802298f4dae667be4e64cd72be44045bac7f8f79257a",
        "53bc5dd9 5db3469a 0fa30478 0b1157c0fa9af722",
    ),
    "category1-n3-ephemeral": (
        "6371bacc9110e5f8ede9199f498d69a416deee8ebe719715208052049cc65419",
        "0b9c70d7 197fd98b 7d1f9dec 94be5cd0e4554797",
    ),
    "category1-n4-ephemeral": (
        "68dd538cd8d03d321010d9f3ebfdcb82fb044c66bb5b01bd3c48946660640981",
        "5d156e0b fb57a7de 921d2e0f f059a7da9819fda1",
    ),
    "category3-n2-ephemeral": (
        "e05a9371be296bf62a5bf3088fa7d6da1f688a8bb3d98d5d958fde1d704f80f6",
        "c8795800 b159a8b2 def89e25 aeab6a8b76c84cff",
    ),
    "category3-n3-ephemeral": (
        "21756ce0db6392fbb71e1fc010b89a0f612bbc66cddf89419cffdfbc4187e719",
        "17c5c758 cbe1e3a3 7978f0f9 737fcfe30e01caf3",
    ),
    "category3-n4-ephemeral": (
        "3c90f9efbd04b3c9f0f34a746fa0fbc1b34402e6f9b7c0b291886611ce7fdd04",
        "6c0d6f55 ed7ef12f 60b15cf2 6e77044c623e3943",
    ),
    "category5-n2-ephemeral": (
        "ef1cbd4489305887fd6d8c29101c93b1a34914e21cea1b3d40846adc06a748c8",
        "0a36be1c 110977a3 433288f8 90052344f7206c2f",
    ),
    "category5-n3-ephemeral": (
        "a2ac435795a2790aa4ee8ad4432408fdce6856f204721ff807634606f5f84d37",
        "d784ee6c 93abb966 9d67ec8d 165a9147bce85273",
    ),
    "category5-n4-ephemeral": (
        "19ab251b15d1d557325dd9877a119c08df4ad503fb19d3b94aa09fdc68edf6c7",
        "d2e57108 0c8022a8 e4485f21 e2ce24c68b10d960",
    ),
    "category1-n2-dfr64": (
        "085c163020a200f06b1ebc244bd32719c1700a24daf0a6e36b584cbed7abee3d",
        "ffd8f2b1 1f8251a1 f4d56a3e 7bbcadaa0e090cb7",
    ),
    "category1-n3-dfr64": (
        "ec22e732fe64d919fb3e46038e24727bf81e5c853b9f13f4126b2872fe7c60eb",
        "7c21bef5 122aed54 8014de52 7bbcadaa0e090cb7",
    ),
    "category1-n4-dfr64": (
        "527ce533349079bf78644ac6920a5af69c95c00c2b1650023c1c423845b82f05",
        "ca8dbc7a 4956de29 00e234bf 7bbcadaa0e090cb7",
    ),
    "category3-n2-dfr64": (
        "a810e526410c4c296aef79146949211ce4989f4b5ef91f9ed6b23dde75680bba",
        "ec26ab6a 8b623ff7 848b6383 ed6f6ed4a6ced5a8",
    ),
    "category3-n3-dfr64": (
        "13f9f1af1072eaf9d6279aa6c31ceded5b20d7d3ddef5a264a481a65f7998161",
        "5ee5ac44 08227803 80feec75 ed6f6ed4a6ced5a8",
    ),
    "category3-n4-dfr64": (
        "dffced4edb03b43e940c8aaf3fb2c26e3f818808808952f389a419f4d6679056",
        "ee5b1d22 2c562903 b435cf0f ed6f6ed4a6ced5a8",
    ),
    "category5-n2-dfr64": (
        "17df9780d92efeb17dcbe45e12cbfe179a1606406c57129f4acfb7900f965185",
        "ed4f0fd7 57896ca8 fefbe024 7a24d319e158586c",
    ),
    "category5-n3-dfr64": (
        "74bb702fc6b2f4f0678d34e198d9d06e163633b36138d22d0bb3996ee2162dca",
        "7ca216ca 806ecef5 290b1955 7a24d319e158586c",
    ),
    "category5-n4-dfr64": (
        "5eeb42f653df772a4ba05cad49d5257089ec93ac02a88649bf1c9eb377f59293",
        "9c0ff7b4 f2da64ef 33c9aa4c 7a24d319e158586c",
    ),
    "category1-n2-dfr128": (
        "15c0d0e2a286cdc1224a84bfa2891f211a60cc51b498e5f0df83610e41c6732e",
        "9a66656c 9e348a48 bab758c5 7bbcadaa0e090cb7",
    ),
    "category1-n3-dfr128": (
        "aa626e1d2e182618cf1e563d9ff1f3d15d10443ab90c515505078e46a4d2bb1c",
        "0083fb42 0533712c e3402e6b 7bbcadaa0e090cb7",
    ),
    "category1-n4-dfr128": (
        "c42b23351c13da5a885f3ef2450ddc75f3512eb626952cc4c942b3feef78f83e",
        "8990daec eb92e18a 820d9284 7bbcadaa0e090cb7",
    ),
    "category3-n2-dfr192": (
        "944151d2b01e54933426ffa9f7b462b26be51ba9ad2898c72a55ca820fe1f830",
        "ca4c3907 36300924 f008e012 ed6f6ed4a6ced5a8",
    ),
    "category3-n3-dfr192": (
        "fe6c481e75dcb1834f0ba274cce551499e4ebd0fc67452bf8782e39f30aad299",
        "d448bbb2 c835dd10 002aa1da ed6f6ed4a6ced5a8",
    ),
    "category3-n4-dfr192": (
        "92f5f9df1a76164aa8b05f6b2335d90a8291a2edda762965ab1b261cfe177f4a",
        "b7c07b14 a87210fb cec8ea9f ed6f6ed4a6ced5a8",
    ),
    "category5-n2-dfr256": (
        "617fe1d5b9fa1ee8dfb1db836b678a47a6852d26d4925f90280aa9a5c740e104",
        "f892f9dd 12d66976 af0c87ca 7a24d319e158586c",
    ),
    "category5-n3-dfr256": (
        "b240fa3bb75e46d5a10b3c5de686a0719cef4f38eacdcd79625d86d4e30d2156",
        "55564627 c960f933 7ca1e651 7a24d319e158586c",
    ),
    "category5-n4-dfr256": (
        "5cc81f6641d92764975c12c0af02b7112f990fe9f515febf6148911e6e8659f9",
        "54db6aa0 805d8ae0 fddaf947 7a24d319e158586c",
    ),
}
