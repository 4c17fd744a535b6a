// The words that any docket is full of, and that name no subject. No word here belongs to one field of regulation.

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** A noun phrase usually follows one of these. */
export const BEFORE_NOUN = setOf(
  `a an the of for on in to with from by about at our their my its his her your these those such no any more and or
  de del el la los las un una`,
);

/** A person's name seldom follows one of these. */
export const BEFORE_THING = setOf('a an the in at near');

/** With "of", these open the name of a part of government. */
export const OFFICES = setOf('department bureau office centers division');

/** What follows one of these is a person's name. */
export const TITLES = setOf(
  `mr mrs ms mx miss dr doctor prof professor dear sir madam hon honorable rev reverend senator sen representative rep
  congressman congresswoman president secretary director administrator commissioner chair chairman chairwoman governor
  mayor judge justice supervisor officer manager`,
);

/** No subject has one of these: function words, the commonest verbs and adverbs, and the words of filing a comment. */
export const STOP_WORDS = setOf(
  `a about above across after again against ago all almost along already also although always am among an and another
  any anyone anything are around as at away back be because been before behind being below between beyond both but by
  can cannot could despite did do does doing done down due during each either else enough especially etc even ever every
  everyone everything except far few fewer for from further had has have having he her here hers herself him himself his
  how however i if in instead into is it its itself just least less like likely many may maybe me might more most much
  must my myself near neither never next no nobody none nor not nothing now of off often on once one ones only onto or
  other others otherwise our ours ourselves out over own per perhaps quite rather same several shall she should since so
  some someone something sometimes soon still such than that the their theirs them themselves then there therefore these
  they this those though through throughout thus to together too toward towards under unless until up upon us very via
  was we well were what whatever when where whereas whether which while who whom whose why will with within without
  would yes yet you your yours yourself
  two three four five six seven eight nine ten twice first second third last hundred hundreds thousand thousands million
  millions billion billions percent
  able agree agrees allow allowed allowing allows appear appears appreciate appreciates ask asked asking asks
  become becomes becoming believe believes bring came come comes coming consider considered considering continue
  continued continues create creates creating described disagree encourage encourages ensure ensuring feel find found get
  gets getting give given gives giving go goes going gone got having hope include included includes including keep know
  known let look looking made make makes making mean means need needed needs note noted oppose opposed opposes please
  propose proposed proposes proposing provide provided provides providing put receive received receiving recommend
  recommends regarding related require required requires requiring said say says see seek seeking seem seems seen stated
  submit submitted suggest take taken takes taking tell thank thanks think told tried try trying understand urge urges
  used uses using want wanted wants went wish write writing written
  attached attachment comment commenter commenters comments dear doc docket cfr fr page pages pp proposal proposals regards
  register rulemaking sincerely nprm anprm snprm rfi eis deis feis seis ibid id et al eg ie inc llc www com org gov http https email
  avenue ave street suite blvd boulevard road box
  january february march april june july august september october november december
  al algo como con de del el ella en es esta este esto estos gracias ha hay la las le lo los mas mi muy nos o para pero por
  porque que se ser si sin son su sus tambien todo todos un una y ya yo`,
);

/** These may be part of a subject, as in "processing time", but a subject needs some other word too. They are singular. */
export const VAGUE_WORDS = setOf(
  `ability access act action activity addition additional adequate administration adverse affect affected agency amount
  analysis answer appendix approach appropriate area aspect available average bad base based basic basis behalf benefit
  best better big bit bureau call case cause certain chance change chapter child circumstance clear commission common community complete
  concern concerned conclusion condition consequence consideration cost country course critical current data date day deal
  decision department detail difference different difficult direct discussion document dollar draft early easy effect
  effective effort end entire entity essential event example existing experience extent fact factor family favor federal figure
  final focus folk following form full future general goal good government great greater group half hand hard help high
  higher home huge idea impact importance important increase increased increasing individual information instance issue
  item key kind lack large larger letter level life little live living long longer lot low lower main major majority
  manner matter measure member message method moment money month name nation national nature necessary negative new notice number
  office old operation opinion opportunity opposition option order organization outcome overall part particular party past people
  period person place plan point policy portion position positive possibility possible potential practice present
  primary prior problem process program project proper provision public purpose question range real reason reasonable
  recent recommendation regard regulation report request requirement respect response rest result review right role rule
  section sense serious service set short side significant similar simple single situation small sort source special
  specific start state statement step story strong study subject substantial support sure system table term thing time
  today top total true type united use value variety various view way week whole word work working world wrong year`,
);
