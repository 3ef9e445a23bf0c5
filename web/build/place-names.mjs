/** Names and codes in everyday use that the source packages lack. */

/** By ISO 3166 alpha-3 code: the spellings of the World Bank, the UN and Eurostat, and old names. */
export const COUNTRY_KEYS = {
  BHS: "Bahamas",
  BIH: "Bosnia",
  BOL: "Bolivia (Plurinational State of)",
  BRN: "Brunei",
  CIV: "Ivory Coast",
  COD: "ZAR|Congo, Dem. Rep.|Democratic Republic of Congo|Dem. Rep. Congo|DR Congo|Congo DR|DRC|Congo-Kinshasa|Zaire",
  COG: "Congo, Rep.|Rep. of Congo|Congo Republic|Congo-Brazzaville",
  CPV: "Cabo Verde|Cape Verde",
  CYN: "Northern Cyprus",
  CZE: "Czechia|Czech Rep.|Czech Republic",
  EGY: "Egypt, Arab Rep.",
  FLK: "Falkland Islands|Falkland Islands (Islas Malvinas)",
  FRO: "Faeroe Islands",
  FSM: "Micronesia|Micronesia (country)|Micronesia, Fed. Sts.",
  GBR: "UK|Britain|United Kingdom of Great Britain and Northern Ireland",
  GRC: "EL",
  HKG: "Hong Kong, China|Hong Kong SAR|Hong Kong SAR, China|China, Hong Kong SAR",
  IRN: "Iran|IR Iran|Iran, Islamic Rep.|Iran (Islamic Republic of)",
  KGZ: "Kyrgyz Republic",
  KNA: "St. Kitts",
  KOR: "Korea|Korea, Rep.|Republic of Korea",
  LAO: "Laos|Lao|Lao PDR",
  LBY: "Libyan Arab Jamahiriya",
  MAC: "Macau|Macao, China|Macao SAR|Macao SAR, China|China, Macao SAR",
  MAF: "Saint Martin|Saint Martin (French part)",
  MDA: "Moldova|Republic of Moldova",
  MKD: "Macedonia|North Macedonia|Macedonia, FYR|FYR Macedonia|The former Yugoslav Republic of Macedonia",
  MMR: "Burma|Myanmar (Burma)",
  NLD: "Holland|Netherlands (Kingdom of the)",
  PRK: "Korea, Dem. People's Rep.|Korea, Dem. Rep.|DPR Korea|Dem. Rep. Korea|Democratic People's Republic of Korea",
  PSE: "WBG|Palestine|West Bank and Gaza|Palestinian Territories|Palestinian Authority|Occupied Palestinian Territory|Occupied Palestinian territory, including east Jerusalem",
  ROU: "ROM",
  SVK: "Slovak Republic",
  SWZ: "Swaziland|Eswatini",
  SXM: "Sint Maarten|St. Maarten|Sint Maarten (Dutch part)",
  SYR: "Syria",
  TCA: "Turks and Caicos",
  TLS: "TMP|East Timor|Timor",
  TWN: "China, Taiwan Province of|Chinese Taipei",
  TUR: "Turkey|Türkiye",
  VAT: "Vatican|Vatican City|Holy See",
  VEN: "Venezuela, RB|Venezuela (Bolivarian Republic of)",
  VGB: "British Virgin Islands",
  VIR: "US Virgin Islands|United States Virgin Islands",
  XKX: "XKK|KSV|KOS",
  WLF: "Wallis and Futuna Islands",
  YEM: "Yemen, Rep.",
};

/** Where a table has such a row, the one under the country's plain name is a total of more. */
export const MAINLANDS = {
  CHN: "China, mainland|Mainland China|中国大陆",
  FRA: "Metropolitan France|France métropolitaine",
};

/** Each with the country whose shape holds it, and a box round it. */
export const TERRITORIES = {
  BES: ["NLD", -70, 11, -62, 19],
  GLP: ["FRA", -62, 15.5, -60, 17],
  GUF: ["FRA", -55, 2, -51, 6],
  MTQ: ["FRA", -62, 14, -60, 15],
  MYT: ["FRA", 44, -14, 46, -12],
  REU: ["FRA", 55, -22, 56, -20],
  SJM: ["NOR", -10, 74, 35, 81],
};

/** Countries that have changed their regions since Natural Earth drew them, by today's ISO 3166-2. */
export const REDRAWN =
  `AF AZ BD BI BS BW CD CI DZ ET GH GL ID IQ KE KG KH KP KZ LA LB LR LU LV LY MA ME ML MM MR NA NO
  NP OM PA PG QA SD SI SL SO TD TM TN TZ VN YE`.split(/\s+/);

/** Regions that were redrawn in a country whose others were not. */
export const REDRAWN_PARTS = {
  IT: [
    "Cagliari",
    "Carbonia-Iglesias",
    "Medio Campidano",
    "Nuoro",
    "Ogliastra",
    "Olbia-Tempio",
    "Sassari",
  ],
};

/** Parts that most tables list in place of their region, by that region's code. */
export const SPLIT_REGIONS = { "IT-32": ["IT-BZ", "IT-TN"] };

/** In place of those that Natural Earth misspells, or has from another region. */
export const REGION_NAMES = {
  "AR-C": [
    ["Ciudad de Buenos Aires"],
    ["CABA", "Capital Federal"],
    ["Ciudad Autónoma de Buenos Aires"],
    [],
  ],
  "DK-84": [["Hovedstaden"], ["Capital Region"], ["Region Hovedstaden"], []],
  "FR-68": [["Haut-Rhin"], [], [], []],
  "FR-77": [["Seine-et-Marne"], [], [], []],
  "GB-LND": [["City of London"], [], [], []],
  "GB-NAY": [["North Ayrshire"], [], [], []],
  "GB-SHN": [["St Helens"], [], [], []],
  "GB-WRL": [["Wirral"], [], [], []],
  "IT-KR": [["Crotone"], [], [], []],
  "IT-OR": [["Oristano"], [], [], []],
  "RU-MAG": [["Magadan"], [], ["Магаданская область", "Magadanskaya Oblast"], []],
  "RU-MOS": [["Moscow Oblast"], [], ["Московская область", "Moskovskaya Oblast"], []],
  "RU-MOW": [["Moscow"], ["Moscow City"], ["Москва", "Moskva", "Moskau", "Moscou", "Moscú"], []],
  "RU-SA": [
    ["Sakha"],
    ["Yakutia", "Sakha (Yakutia)"],
    ["Якутия", "Республика Саха", "Республика Саха (Якутия)"],
    [],
  ],
  "RU-ALT": [["Altay"], ["Altai Krai"], ["Altayskiy Kray", "Алтайский край"], []],
  "TN-14": [["Ariana and Manouba"], [], [], []],
  "TR-46": [["Kahramanmaraş"], ["K. Maraş"], ["Maraş"], []],
  "TR-67": [["Zonguldak"], [], [], []],
  "TR-71": [["Kırıkkale"], [], [], []],
  "VN-39": [["Đồng Nai"], [], [], []],
  "VN-53": [["Bắc Kạn"], [], [], []],
  "VN-66": [["Hưng Yên"], [], [], []],
};

/** Beside those that Natural Earth has. */
export const MORE_REGION_NAMES = {
  "CA-NL": ["Newfoundland"],
  "CA-NT": ["NWT"],
  "CA-PE": ["PEI"],
  "GB-AGY": ["Isle of Anglesey"],
  "IT-32": ["Trentino-Alto Adige/Südtirol"],
  "KR-43": ["충북"],
  "KR-44": ["충남"],
  "KR-45": ["전북"],
  "KR-46": ["전남"],
  "KR-47": ["경북"],
  "KR-48": ["경남"],
  "RU-CE": ["Чеченская Республика"],
  "RU-KC": ["Карачаево-Черкесская Республика"],
};

/** Names of a part, which the source packages give to the whole. */
export const NAMES_OF_PARTS = ["Bonaire"];

/** As newspapers shorten them, and other names. */
export const STATE_NAMES = Object.fromEntries(
  `AL:Ala AZ:Ariz AR:Ark CA:Calif CO:Colo CT:Conn DE:Del DC:Washington_DC FL:Fla IL:Ill IN:Ind
  KS:Kan|Kans MA:Mass MI:Mich MN:Minn MS:Miss MP:Northern_Marianas|Northern_Mariana_Islands
  MT:Mont NE:Neb|Nebr NV:Nev OK:Okla OR:Ore TN:Tenn TX:Tex
  VI:Virgin_Islands|US_Virgin_Islands WA:Wash WV:W_Va WI:Wis|Wisc WY:Wyo`
    .split(/\s+/)
    .map((state) => state.replaceAll("_", " ").split(":")),
);

/** Names that GeoNames lacks, or that look like an airport's code. */
export const CITY_NAMES = {
  "Bogotá, CO": ["Bogotá D.C."],
  "Mexico City, MX": ["CDMX"],
  "New York City, US": ["NYC", "纽约"],
  "Venice, IT": ["Venezia"],
};

/** Postal codes by FIPS code. */
export const STATE_CODES = Object.fromEntries(
  `01AL 02AK 04AZ 05AR 06CA 08CO 09CT 10DE 11DC 12FL 13GA 15HI 16ID 17IL 18IN 19IA 20KS 21KY 22LA
  23ME 24MD 25MA 26MI 27MN 28MS 29MO 30MT 31NE 32NV 33NH 34NJ 35NM 36NY 37NC 38ND 39OH 40OK 41OR
  42PA 44RI 45SC 46SD 47TN 48TX 49UT 50VT 51VA 53WA 54WV 55WI 56WY 60AS 66GU 69MP 72PR 78VI`
    .split(/\s+/)
    .map((state) => [state.slice(0, 2), state.slice(2)]),
);

/** Counties that were renamed and renumbered within the same borders: the old code and name by the new code. */
export const FORMER_COUNTIES = {
  "02158": ["02270", "Wade Hampton"],
  12086: ["12025", "Dade"],
  46102: ["46113", "Shannon"],
};
