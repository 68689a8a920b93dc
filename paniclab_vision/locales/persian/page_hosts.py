"""The page's words for loading, cameras and keeping matches. They are served with `page.py`'s."""

PHRASES = {
    "Starting the camera…": "دوربین در حال روشن شدن است…",
    "An app in the Dock starts with no matches. Those from Safari come over in a file.": "برنامهٔ داخل Dock بدون مسابقه شروع می‌شود. مسابقه‌های سافاری با یک فایل منتقل می‌شوند.",
    "Safari clears the matches after a week without a visit. In the Dock they are safe.": "اگر یک هفته سر نزنید، سافاری مسابقه‌ها را پاک می‌کند. در Dock جایشان امن است.",
    'Press "Save all matches".': "«ذخیرهٔ همهٔ مسابقه‌ها» را بزنید.",
    'In Safari, choose "Add to Dock" from the File menu.': "در سافاری، از منوی File گزینهٔ «Add to Dock» را انتخاب کنید.",
    'Open the referee from the Dock, and press "Bring matches from Safari".': "داور را از Dock باز کنید و «آوردن مسابقه‌ها از سافاری» را بزنید.",
    "If the phone cannot connect, tap another of these addresses and scan again.": "اگر گوشی وصل نشد، یکی دیگر از این نشانی‌ها را بزنید و دوباره اسکن کنید.",
    "The referee is open in another tab.": "داور در زبانهٔ دیگری باز است.",
    "Bring it here": "آن را به اینجا بیاور",
    "A part of the referee arrived damaged. Try again, or use another network.": "بخشی از داور خراب دریافت شد. دوباره امتحان کنید یا به شبکهٔ دیگری وصل شوید.",
    "There is a newer version of the referee. Try again to get it.": "نسخهٔ تازه‌تری از داور آمده است. برای دریافتش دوباره امتحان کنید.",
    "The referee could not start. Close other tabs and apps, and try again.": "داور اجرا نشد. زبانه‌ها و برنامه‌های دیگر را ببندید و دوباره امتحان کنید.",
    "This device's storage is full, so the referee will need the network each time. Free some space.": "حافظهٔ این دستگاه پر است و داور هر بار به شبکه نیاز خواهد داشت. کمی جا خالی کنید.",
    "The referee could not be stored on this device, so it will need the network each time.": "داور روی این دستگاه ذخیره نشد و هر بار به شبکه نیاز خواهد داشت.",
    "Not now": "فعلاً نه",
    "Store it now": "حالا ذخیره کن",
}
