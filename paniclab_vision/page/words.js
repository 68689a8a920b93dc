// The page's own words. Verdicts and the names of cards come from the server.

const WORDS = {
  addPlayer: ["Add a player", "یک بازیکن دیگر"],
  back: ["Back to the live table", "بازگشت به میز زنده"],
  begin: ["Start the match", "شروع مسابقه"],
  byDeck: ["Those of the cards", "مطابق کارت‌ها"],
  card: ["Card", "کارت"],
  choose: ["Choose a photo", "انتخاب عکس"],
  close: ["Close", "بستن"],
  credit: ["Give each a point", "به هر کدام یک امتیاز بده"],
  dice: ["The dice", "تاس‌ها"],
  earlier: ["One frame back", "یک فریم عقب"],
  example: ["Try an example", "یک نمونه را ببین"],
  guide: ["Guide (printed kit)", "راهنما (کارت‌های چاپی)"],
  hooray: ["Hooray!", "هورا!"],
  later: ["One frame on", "یک فریم جلو"],
  leave: ["Leave", "کنار بگذار"],
  newMatch: ["New match", "مسابقهٔ تازه"],
  noCard: ["No card lies here", "اینجا کارتی نیست"],
  noMatch: ["Start a match to keep the score.", "برای شمردن امتیازها مسابقه‌ای شروع کنید."],
  noVoice: ["This device has no voice for this language.", "این دستگاه برای این زبان صدا ندارد."],
  nobody: ["Nobody won", "کسی نبرد"],
  official: ["Official (the box)", "رسمی (جعبهٔ بازی)"],
  offline: ["The referee does not answer. Is it still running?", "داور پاسخ نمی‌دهد. آیا برنامه هنوز باز است؟"],
  otherLanguage: ["فارسی", "English"],
  player: ["Player", "بازیکن"],
  reading: ["Looking at the photo…", "دارم عکس را نگاه می‌کنم…"],
  relay: ["Play the ring as it lies", "با همین حلقه بازی کن"],
  replay: ["Replay", "بازپخش"],
  report: ["This was wrong", "این اشتباه بود"],
  reportHow: [
    "Tap what I misread and correct it, then press this again to save the picture.",
    "روی چیزی که اشتباه خواندم بزنید و درستش کنید، بعد دوباره این دکمه را بزنید تا عکس ذخیره شود.",
  ],
  resume: ["Resume", "ادامه"],
  reversed: ["turned round", "برعکس"],
  route: ["The route", "مسیر"],
  rules: ["Rules", "قوانین"],
  saved: ["Saved on the computer:", "روی رایانه ذخیره شد:"],
  score: ["Score", "امتیازها"],
  seconds: ["seconds", "ثانیه"],
  settings: ["Settings", "تنظیمات"],
  show: ["Show the answer", "جواب را نشان بده"],
  speak: ["Speak the verdict", "جواب را بلند بخوان"],
  start: ["Whose card is right? Show me the table.", "کدام کارت درست است؟ میز را نشانم بده."],
  startHere: ["Start from this card", "از این کارت شروع کن"],
  take: ["Take a photo", "عکس بگیر"],
  tapToCorrect: ["Tap a die or a card to correct it.", "برای اصلاح، روی تاس یا کارت بزنید."],
  target: ["Points to win", "امتیاز برای برد"],
  tie: ["At the same moment", "هم‌زمان"],
  timer: ["Show the answer after", "نمایش جواب پس از"],
  timerOff: ["no timer", "بدون زمان‌سنج"],
  tooLarge: ["The photo is too large. Send a smaller copy.", "عکس خیلی بزرگ است. نسخهٔ کوچک‌تری بفرستید."],
  undo: ["Undo", "برگرداندن"],
  unseen: ["not seen", "دیده نشد"],
  welcome: [
    "Take a photo of the whole ring and the four dice. You can also drop or paste one here.",
    "از همهٔ حلقه و چهار تاس عکس بگیرید. می‌توانید عکس را اینجا رها کنید یا بچسبانید.",
  ],
  whichCard: ["Which card is number", "کدام کارت است: شمارهٔ"],
  whichFace: ["What does this die show?", "این تاس چه نشان می‌دهد؟"],
  whoFirst: ["Who was first?", "چه کسی اول بود؟"],
  won: ["Won", "برد"],
  wrong: ["Wrong", "اشتباه"],
};

export let lang = "en";
export const word = (key) => WORDS[key][lang === "fa" ? 1 : 0];
export const number = (value, options) => value.toLocaleString(lang, options);

export function setLanguage(chosen) {
  lang = document.documentElement.lang = chosen;
  document.documentElement.dir = lang === "fa" ? "rtl" : "ltr";
  for (const element of document.querySelectorAll("[data-word]")) element.textContent = word(element.dataset.word);
  for (const element of document.querySelectorAll("[data-label]")) element.ariaLabel = word(element.dataset.label);
}
